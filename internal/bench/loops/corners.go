package main

import (
	"fmt"
	"math/rand/v2"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// cornerRows are shapes at which the set-up of a kernel could outweigh its work.
func cornerRows() []row {
	r := rand.New(rand.NewPCG(3, 4))
	rows := []row{
		convolution(r, 64, 64, 1, 1024, 1024), convolution(r, 64, 64, 1, 1024, 1020), convolution(r, 1, 16, 4, 1024, 1024),
		convolution(r, 1, 16, 16, 250, 3), convolution(r, 64, 64, 1, 256, 5),
	}
	for _, shape := range [][]int{{50000, 2, 2}, {22222, 3, 3}, {2000, 10, 10}} {
		rows = append(rows, middleAxis(r, shape)...)
	}
	for _, n := range []int{1, 10, 100} {
		rows = append(rows, joins(r, 4000, n)...)
	}
	return append(rows, elementReads(r)...)
}

// convolution has so many groups, input channels, and output channels to a group.
func convolution(r *rand.Rand, groups, channels, outs, length, taps int) row {
	ins, places := channels/groups, length-taps+1
	x, w := tableOf[float32](r.NormFloat64, 1, channels, length), tableOf[float32](r.NormFloat64, groups*outs, ins, taps)
	z := zeros[float32](1, groups*outs, places)
	return newRow(fmt.Sprint("Conv1D of ", x.dense.Shape(), " by ", w.dense.Shape()),
		func() { mat.Must(nn.Conv1D(z.dense, x.dense, w.dense, nil, nn.Conv{Groups: groups})) },
		func() {
			clear(z.data)
			for out := range groups * outs {
				for in := range ins {
					signal, weights := x.data[(out/outs*ins+in)*length:][:length], w.data[(out*ins+in)*taps:][:taps]
					for j := range places {
						var total float32
						for t, weight := range weights {
							total += weight * signal[j+t]
						}
						z.data[out*places+j] += total
					}
				}
			}
		}, z.take)
}

func middleAxis(r *rand.Rand, shape []int) []row {
	sets, height, width := shape[0], shape[1], shape[2]
	m, counts, found := marksOf(r, 0.3, shape...), zeros[int64](sets, 1, width), marksOf(r, 0, sets, 1, width)
	return []row{
		newRow(fmt.Sprint("Count of ", shape, " along axis 1"), func() { mat.Must(mask.Count(counts.dense, m.dense, 1)) }, func() {
			for set := range sets {
				for j := range width {
					var count int64
					for i := range height {
						count += one(m.flags[(set*height+i)*width+j])
					}
					counts.data[set*width+j] = count
				}
			}
		}, counts.take),
		newRow(fmt.Sprint("Any of ", shape, " along axis 1"), func() { mat.Must(mask.Any(found.dense, m.dense, 1)) }, func() {
			for set := range sets {
				for j := range width {
					var count int64
					for i := range height {
						count |= one(m.flags[(set*height+i)*width+j])
					}
					found.flags[set*width+j] = count != 0
				}
			}
		}, found.take),
	}
}

// joins are of many parts of n elements. The loops are given the same arrays, and so ask each for its elements.
func joins(r *rand.Rand, count, n int) []row {
	parts := make([]*mat.Dense[float64], count)
	for i := range parts {
		parts[i] = tableOf[float64](r.NormFloat64, n).dense
	}
	flat, stacked, matrices := zeros[float64](count*n), zeros[float64](n, count), mat.Matrices(parts)
	return []row{
		checked(newRow(fmt.Sprintf("Concat of %d parts of %d", count, n), func() { mat.Must(mat.Concat(flat.dense, 0, matrices...)) }, func() {
			for i, part := range parts {
				copy(flat.data[i*n:], part.Data())
			}
		}, flat.take), matrices, n),
		checked(newRow(fmt.Sprintf("Stack of %d parts of %d on axis 1", count, n), func() { mat.Must(mat.Stack(stacked.dense, 1, matrices...)) }, func() {
			for j, part := range parts {
				for i, v := range part.Data() {
					stacked.data[i*count+j] = v
				}
			}
		}, stacked.take), matrices, n),
	}
}

func elementReads(r *rand.Rand) []row {
	x, m, total := tableOf[float64](r.NormFloat64, side, side), marksOf(r, 0.5, side, side), zeros[float64](1)
	theirs, words := gonum.NewDense(side, side, x.data), m.dense.Words()
	rows := []row{
		newRow("At, beside gonum's", func() { total.data[0] = trawl(x.dense) }, func() { total.data[0] = trawl(theirs) }, total.take),
		newRow("At of a mask, beside a bit test", func() {
			var count int64
			for i := range side {
				for j := range side {
					count += one(m.dense.At(i, j))
				}
			}
			total.data[0] = float64(count)
		}, func() {
			var count uint64
			for i := range side {
				for j := range side {
					k := i*side + j
					count += words[k>>6] >> (k & 63) & 1
				}
			}
			total.data[0] = float64(count)
		}, total.take),
	}
	shape := m.dense.Shape()
	rows[1].reason, rows[1].fair = "checks both indices", func() {
		var count int64
		for i := range side {
			for j := range side {
				if i >= shape[0] || j >= shape[1] {
					panic("an index is out of range")
				}
				count += bit(words, i*shape[1]+j)
			}
		}
		total.data[0] = float64(count)
	}
	return rows
}

// trawl reads a matrix as gonum reads a type that it does not know.
//
//go:noinline
func trawl(m gonum.Matrix) (total float64) {
	for i := range side {
		for j := range side {
			total += m.At(i, j)
		}
	}
	return total
}
