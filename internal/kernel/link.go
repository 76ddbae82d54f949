package kernel

// A Link is an operation that package chain can do on floats in registers.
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
	NaNMaximum
	NaNMinimum
	FillNaN
	Neg
	Abs
	Sqrt

	// No Map has the rest. Some read a scalar only once, and the last multiply or compare a pair of operands.
	LoadAhead // also prefetches
	AddScalar
	Scale
	LoadScaled
	AddScaled
	LoadProduct
	AddProduct
	SubProduct
	WhereLess
	WhereLessEqual
	WhereEqual
	WhereNotLess
	WhereNotLessEqual
	WhereNotEqual

	Links // is their number
)

// Mirrored returns the Link that has the registers on its right, or NoLink.
func (l Link) Mirrored() Link {
	return [Links]Link{
		Add: Add, Mul: Mul, Sub: SubFrom, Div: DivInto,
		Less: Greater, LessEqual: GreaterEqual, Greater: Less, GreaterEqual: LessEqual, Equal: Equal, NotEqual: NotEqual,
		Where: WhereNot, WhereLess: WhereNotLess, WhereLessEqual: WhereNotLessEqual, WhereEqual: WhereNotEqual,
	}[l]
}
