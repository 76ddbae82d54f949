package main

// A normPass describes a norm.Pass. Its body returns the output, if it has one,
// and a term for each total. The terms of Squares are squared.
type normPass struct {
	name   string
	wide   bool // computes in float64
	affine bool // reads Weight and Bias
	copies int
	params []string // the fields of the block that hold a number for each lane
	totals []string
	isMax  bool // its total is a maximum, not a sum
	body   func(r passRun, x value, params []value) (out value, terms []value)
}

func normKernels(f *file) {
	for _, p := range []normPass{
		{name: "Largest", copies: 4, totals: []string{"Total"}, isMax: true,
			body: func(_ passRun, x value, _ []value) (value, []value) { return value{}, []value{x} }},
		{name: "Exps", copies: 4, params: []string{"Centre"}, totals: []string{"Total"},
			body: func(r passRun, x value, p []value) (value, []value) {
				e := r.in(x.kind).expOfNegative(r.sub(x, p[0]))
				return e, []value{e}
			}},
		{name: "LesserExps", copies: 4, params: []string{"Centre"}, totals: []string{"Total", "Ties"},
			body: func(r passRun, x value, p []value) (value, []value) {
				d := r.sub(x, p[0])
				e, isLargest := r.in(x.kind).expOfNegative(d), r.compare(d, equal, r.number(x.kind, 0))
				return value{}, []value{r.keep(isLargest.not(), e), r.keep(isLargest, e)}
			}},
		{name: "Scaled", copies: 4, params: []string{"Scale"},
			body: func(r passRun, x value, p []value) (value, []value) { return r.mul(x, p[0]), nil }},
		{name: "Shifted", copies: 2, params: []string{"Centre", "Shift"},
			body: func(r passRun, x value, p []value) (value, []value) { return r.sub(r.sub(x, p[0]), p[1]), nil }},
		{name: "Sums", wide: true, copies: 4, params: []string{"Centre"}, totals: []string{"Total"},
			body: func(r passRun, x value, p []value) (value, []value) { return value{}, []value{r.sub(x, p[0])} }},
		{name: "Moments", wide: true, copies: 4, params: []string{"Centre"}, totals: []string{"Total", "Squares"},
			body: func(r passRun, x value, p []value) (value, []value) {
				d := r.sub(x, p[0])
				return value{}, []value{d, d}
			}},
		{name: "Standardized", wide: true, affine: true, copies: 4, params: []string{"Centre", "Scale", "Shift"},
			body: func(r passRun, x value, p []value) (value, []value) {
				z := r.convert(r.fma(r.sub(x, p[0]), p[1], p[2]), r.stored)
				return r.fma(z, r.perStep("Weight"), r.perStep("Bias")), nil
			}},
	} {
		for _, k := range floats {
			for _, l := range f.levels {
				passKernel(f, l, p, k, false)
				passKernel(f, l, p, k, true)
			}
		}
	}
}
