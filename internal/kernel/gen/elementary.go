package main

import "fmt"

func elementaryKernels(f *file) {
	function := func(op string, copies int, body func(r run, in floating, x value)) {
		for _, k := range floats {
			m := row(op, k, 1, func(r run) { body(r, r.in(k), r.input(0, k)) })
			m.copies = copies
			f.mapKernel(m)
		}
	}
	function("Exp", 6, func(r run, in floating, x value) { r.output(in.exponential(x)) })
	function("Tanh", 4, func(r run, in floating, x value) { r.output(in.tanh(x)) })
	function("Sigmoid", 4, func(r run, in floating, x value) { r.output(in.logistic(x, value{})) })
	function("SiLU", 4, func(r run, in floating, x value) { r.output(in.logistic(x, x)) })
	function("GELUTanh", 4, func(r run, in floating, x value) { r.output(in.geluTanh(x)) })
	function("GELU", 4, func(r run, in floating, x value) { r.output(in.gelu(x)) })
	function("Log", 2, func(r run, in floating, x value) { r.logarithm(in, x, in.logOf) })
	function("Log2", 2, func(r run, in floating, x value) { r.logarithm(in, x, in.log2Of) })
	function("Log10", 2, func(r run, in floating, x value) { r.logarithm(in, x, in.log10Of) })
	function("Log1p", 2, func(r run, in floating, x value) {
		r.logarithm(in, r.add(x, in.constant(1)), func(n, f value) value { return in.log1p(x, n, f) })
	})
	function("Expm1", 4, func(r run, in floating, x value) { r.output(in.expm1(x)) })
	function("Sinh", 4, func(r run, in floating, x value) { r.output(in.sinh(x)) })
	function("Cosh", 4, func(r run, in floating, x value) { r.output(in.cosh(x)) })
	function("Erf", 4, func(r run, in floating, x value) { r.output(in.erf(x)) })
	function("Asin", 4, func(r run, in floating, x value) { r.output(in.arcSine(x)) })
	function("Acos", 3, func(r run, in floating, x value) { r.output(in.arcCosine(x)) })
	function("Atan", 4, func(r run, in floating, x value) { r.output(in.arcTangent(x)) })
	for _, k := range floats {
		m := row("Atan2", k, 2, func(r run) { r.output(r.in(k).arcTangent2(r.input(0, k), r.input(1, k))) })
		m.copies = 2
		f.mapKernel(m)
	}
	angular := func(op string, body func(floating, value) value) {
		function(op, 2, func(r run, in floating, x value) { r.angular(in, x, body) })
	}
	f.install(table{"largestAngle", "float64"}, fmt.Sprint(precisions[f64].largestAngle))
	angular("Sin", floating.sine)
	angular("Cos", floating.cosine)
	angular("Tan", floating.tangent)

	for _, k := range floats {
		m := row("Pow", k, 2, func(r run) {
			x, y := r.convert(r.input(0, k), f64), r.convert(r.input(1, k), f64)
			r.output(r.convert(r.in(f64).power(x, y, k == f64), k))
		})
		m.widest, m.copies = f64, 2
		f.mapKernel(m)
	}
}
