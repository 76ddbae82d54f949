package ordering

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/whole"
	"github.com/cumulus/cumulus/internal/mem"
)

func (l *loops[T]) Search(dst, lists, values *array.View, isRight bool) {
	elementwise.Detach(lists, dst)
	elementwise.Detach(values, dst)
	k := elem.KindOf[T]()
	if len(lists.Shape) == 1 {
		var f sorting.Finder[T]
		f.Prepare(elementwise.Flat[T](lists), isRight, values.Len())
		find := func(dst, values, _, _ []byte, lo, hi int) {
			f.Find(mem.Cast[int64](dst)[lo:hi], mem.Cast[T](values)[lo:hi])
		}
		elementwise.Map(kernel.Map{Signature: kernel.SignatureOf(elem.Int64, k, k), Plain: kernel.PlainFunc(find)}, dst, values)
		return
	}
	const list = secondOutput
	j := l.job(values, len(values.Shape)-1, sortCost, whole.Out(dst, elem.Int64))
	j.Operands[list] = whole.In(lists, k)
	l.Run(j, func(own *scratch[T], s *whole.Strip) {
		for lane := range s.Lanes {
			sought := whole.Lane[T](s, input, lane)
			own.finder.Prepare(whole.Lane[T](s, list, lane), isRight, len(sought))
			own.finder.Find(whole.Lane[int64](s, output, lane), sought)
		}
		own.finder.Prepare(nil, false, 0) // lets go of the list
	})
}
