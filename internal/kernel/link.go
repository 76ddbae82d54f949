package kernel

// A Link is an operation that package chain can do on floats in registers. The generator has them in this order.
type Link uint8

// The links. Those of two operands have the registers on their left.
const (
	NoLink Link = iota
	Load
	Store
	Add
	Mul
	Sub
	SubFrom
	Div
	DivInto
	Where    // takes the operand where a mask is clear
	WhereNot // takes it where a mask is set
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	Maximum
	Minimum
	FillNaN
	Neg
	Abs
	Sqrt
)

// Mirrored returns the Link that has the registers on its right, or NoLink.
func (l Link) Mirrored() Link {
	return [Sqrt + 1]Link{
		Add: Add, Mul: Mul, Sub: SubFrom, Div: DivInto, Where: WhereNot,
		Less: Greater, LessEqual: GreaterEqual, Greater: Less, GreaterEqual: LessEqual, Equal: Equal, NotEqual: NotEqual,
	}[l]
}
