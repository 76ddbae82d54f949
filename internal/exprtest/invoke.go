package exprtest

import (
	"reflect"
	"slices"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// An option of a scan has a *value, a number or nil for its argument.
type option struct {
	which    op.Options
	argument any
}

// omitted stands for an optional array that is left out.
type omitted struct{}

// values yields the arrays among c's arguments.
func (c *call) values(yield func(*value) bool) {
	var all []*value
	for _, argument := range c.arguments {
		switch a := argument.(type) {
		case *value:
			all = append(all, a)
		case []*value:
			all = append(all, a...)
		case []option:
			for _, o := range a {
				if v, isArray := o.argument.(*value); isArray {
					all = append(all, v)
				}
			}
		}
	}
	slices.Values(all)(yield)
}

func (c *call) reassociates() bool {
	options, _ := c.arguments[len(c.arguments)-1].([]option)
	return slices.ContainsFunc(options, func(o option) bool { return o.which == op.Reassociate })
}

// invoke calls f, with nil for any dst or, if f is nil, the method of the first argument.
// Form gives the array or the expression of a value.
func (c *call) invoke(f any, form func(*value) any) (results []any, err error) {
	arguments, function := c.arguments, reflect.ValueOf(f)
	if f == nil {
		arguments, function = arguments[1:], reflect.ValueOf(form(arguments[0].(*value))).MethodByName(c.name)
	}
	t := function.Type()
	in := make([]reflect.Value, t.NumIn())
	for i := range in {
		in[i] = reflect.Zero(t.In(i))
		if k := i - (len(in) - len(arguments)); k >= 0 {
			in[i] = converted(arguments[k], t.In(i), form)
		}
	}
	invoke := function.Call
	if t.IsVariadic() {
		invoke = function.CallSlice
	}
	for _, result := range invoke(in) {
		if result.Type() == reflect.TypeFor[error]() {
			err, _ = result.Interface().(error)
		} else {
			results = append(results, result.Interface())
		}
	}
	return results, err
}

func converted(argument any, t reflect.Type, form func(*value) any) reflect.Value {
	switch a := argument.(type) {
	case random.Source:
		return reflect.ValueOf(&a)
	case omitted:
		return reflect.Zero(t)
	case *value:
		return reflect.ValueOf(form(a))
	case []*value:
		list := reflect.Zero(t)
		for _, v := range a {
			list = reflect.Append(list, reflect.ValueOf(form(v)))
		}
		return list
	case []option:
		var list []scan.Option
		for _, o := range a {
			list = append(list, o.in(form))
		}
		return reflect.ValueOf(list)
	}
	return reflect.ValueOf(argument).Convert(t)
}

func (o option) in(form func(*value) any) scan.Option {
	switch a := o.argument.(type) {
	case nil:
		return scan.Option(op.Flag(o.which))
	case int:
		return scan.Option(op.With(o.which, op.Argument{Value: elem.NumberOf(a)}))
	}
	v := o.argument.(*value)
	if o.which == op.From {
		return elements[v.Kind].from(form(v))
	}
	switch a := form(v).(type) {
	case *mask.Dense:
		return map[op.Options]func(*mask.Dense) scan.Option{op.Skip: scan.Skip, op.Restart: scan.Restart}[o.which](a)
	case expr.Mask:
		return map[op.Options]func(expr.Mask) scan.Option{op.Skip: expr.Skip, op.Restart: expr.Restart}[o.which](a)
	case expr.Array[int64]:
		return expr.Times(a)
	default:
		return scan.Times(a.(mat.Matrix[int64]))
	}
}
