package layout_test

import (
	"testing"

	"github.com/cumulus/cumulus/internal/layout"
	kit "github.com/cumulus/cumulus/internal/testkit"
)

func TestOverlapIsExact(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		for range 50 {
			owners := map[int]int{}
			var regions [2]layout.Region
			for i := range regions {
				r := layout.Region{Layout: new(layout.Layout), Size: kit.Pick(c, 2, 4, 8)}
				r.Address = uintptr(r.Size * c.Rand.IntN(12))
				for range c.Rand.IntN(4) {
					r.Shape, r.Strides = append(r.Shape, c.Rand.IntN(5)), append(r.Strides, c.Rand.IntN(14))
				}
				for k := range r.Len() * r.Size {
					owners[int(r.Address)+r.Offset(k/r.Size)*r.Size+k%r.Size] |= 1 << i
				}
				regions[i] = r
			}
			shared := false
			for _, owner := range owners {
				shared = shared || owner == 3
			}
			if a, b := regions[0], regions[1]; a.Overlaps(b) != shared {
				c.Fatalf("%v %v and %v %v: overlap is %t", a, *a.Layout, b, *b.Layout, shared)
			}
		}
	})
}
