package main

import (
	"fmt"
	"math"
)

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
	function("Log", 2, func(r run, in floating, x value) {
		normal := r.both(r.compare(x, greaterEqual, in.constant(math.Ldexp(1, 1-in.bias))), r.compare(x, less, in.constant(math.Inf(1))))
		r.testAny(normal.not())
		r.usually(func() { r.output(in.logOf(in.split(x))) }, "JNE", func() { r.output(in.logAtEdges(x, in.logOf(in.splitAny(x)))) })
	})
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
