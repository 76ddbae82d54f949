package gpu

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/scan"
)

// A twin is a function of this package, as a step of an expression calls it. Its
// parameters say what it takes: the device, a dst for each result, the step's
// inputs in order, and its other arguments in order.
type twin struct {
	function reflect.Value
	arrays   []elem.Kind // of the parameters, dsts included; a list counts once
	others   []reflect.Type
	result   elem.Kind
	hasList  bool
}

var twins = sync.OnceValue(func() map[string][]*twin {
	all := map[string][]*twin{}
	for _, list := range twinLists() {
		for key, function := range list {
			name, _, _ := strings.Cut(key, " ")
			all[name] = append(all[name], newTwin(reflect.ValueOf(function)))
		}
	}
	return all
})

var (
	deviceType  = reflect.TypeFor[*Device]()
	optionsType = reflect.TypeFor[[]scan.Option]()
)

// kindOfType returns the kind of a *Dense or a *Mask.
func kindOfType(t reflect.Type) (k elem.Kind, isArray bool) {
	if !t.Implements(reflect.TypeFor[resident]()) {
		return 0, false
	}
	return reflect.Zero(t).Interface().(resident).kind(), true
}

func isList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Implements(reflect.TypeFor[resident]())
}

func newTwin(function reflect.Value) *twin {
	t := &twin{function: function}
	t.result, _ = kindOfType(function.Type().Out(0))
	for i := range function.Type().NumIn() {
		parameter := function.Type().In(i)
		if isList(parameter) {
			parameter, t.hasList = parameter.Elem(), true
		}
		if k, isArray := kindOfType(parameter); isArray {
			t.arrays = append(t.arrays, k)
		} else if parameter != deviceType && parameter != optionsType {
			t.others = append(t.others, parameter)
		}
	}
	return t
}

// arraysOf returns how many of n's inputs are not those of options.
func arraysOf(n *graph.Node) int {
	if options := n.Options(); options != nil {
		return len(n.Inputs) - len(options.Arrays)
	}
	return len(n.Inputs)
}

// dsts returns how many of t's arrays are for the results of n.
func (t *twin) dsts(n *graph.Node) int {
	if t.hasList {
		return len(t.arrays) - 1
	}
	return len(t.arrays) - arraysOf(n)
}

// twinOf returns the function that takes n's types, or nil.
func twinOf(n *graph.Node) *twin {
	arguments := n.Operation.Arguments()
	for _, t := range twins()[n.Op] {
		fits := t.result == n.Kind && slices.EqualFunc(t.others, arguments, func(t reflect.Type, a any) bool { return t == reflect.TypeOf(a) })
		for i, k := range t.arrays[t.dsts(n):] {
			fits = fits && (n.In(i).Kind == k || n.In(i).Shape == nil)
		}
		if fits {
			return t
		}
	}
	return nil
}

// call runs a step, and keeps its results.
func (t *twin) call(e *evaluation, s *graph.Step) error {
	dsts, arrays := t.dsts(s.Node), []*held{}
	for part := range dsts {
		arrays = append(arrays, e.dstOf(s, part))
	}
	for _, value := range s.In[:arraysOf(s.Node)] {
		arrays = append(arrays, e.values[value])
	}
	invoke := t.function.Call
	if t.function.Type().IsVariadic() {
		invoke = t.function.CallSlice
	}
	results := invoke(t.arguments(e, s, arrays))
	if err, _ := results[len(results)-1].Interface().(error); err != nil {
		return err
	}
	for part, result := range results[:len(results)-1] {
		h := (*held)(result.Interface().(resident).core())
		if part < dsts && h == arrays[part] {
			h = h.with(h.view) // the holder that was passed has its own release
		} else {
			delete(e.dsts, s.Out+part)
		}
		e.values[s.Out+part] = h
	}
	return nil
}

func (t *twin) arguments(e *evaluation, s *graph.Step, arrays []*held) []reflect.Value {
	in, others := make([]reflect.Value, t.function.Type().NumIn()), s.Operation.Arguments()
	for i := range in {
		parameter := t.function.Type().In(i)
		switch _, isArray := kindOfType(parameter); {
		case isArray:
			in[i], arrays = reflect.ValueOf(arrays[0]).Convert(parameter), arrays[1:]
		case isList(parameter):
			in[i] = reflect.Zero(parameter)
			for _, a := range arrays {
				in[i] = reflect.Append(in[i], reflect.ValueOf(a).Convert(parameter.Elem()))
			}
		case parameter == deviceType:
			in[i] = reflect.ValueOf(e.device)
		case parameter == optionsType:
			in[i] = reflect.ValueOf(graph.ListOptions[scan.Option](s.Node, s.Carry(), func(input int) any { return e.values[s.In[input]] }))
		default:
			in[i], others = reflect.ValueOf(others[0]), others[1:]
		}
	}
	return in
}
