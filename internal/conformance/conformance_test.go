package conformance

import (
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cumulus/cumulus/internal/isa"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

// A table gives, by an operation's name, the way to try it.
type table map[string]func(*trial)

func (ops table) add(name string, try func(*trial)) { ops[name] = try }

func (ops table) names() []string { return slices.Sorted(maps.Keys(ops)) }

func tableOf(fill func(table)) table {
	ops := table{}
	fill(ops)
	return ops
}

// tables has the operations on each element type. The second type is that of scalar arguments.
var tables = map[string]table{
	"float64":  tableOf(addFloats[float64, float64]),
	"float32":  tableOf(addFloats[float32, int64]),
	"float16":  tableOf(addFloats[mat.Float16, float64]),
	"bfloat16": tableOf(addFloats[mat.BFloat16, mat.Float16]),
	"int32":    tableOf(addInts[int32, int64]),
	"int64":    tableOf(addInts[int64, float64]),
	"untyped":  tableOf(addUntyped),
}

func addUntyped(ops table) {
	addMaskMethods(ops)
	addMaskConstructors(ops)
	addLogic(ops)
	addCounts(ops)
	addHalves(ops)
	addForeign(ops)
	ops.add("scan.CumCount", cumCount)
	addMaskSeries(ops)
	addGroupCounts(ops)
	ops.add("scan.Resume", resumedCount)
	ops.add("intmat.FromInts", fromInts)
	ops.add("mat.Must", must)
	ops.add("random.New", newSource)
}

func addFloats[T mat.Float, S mat.Element](ops table) {
	addElements[T, S](ops)
	addFloatArithmetic[T](ops)
	addFloatScalars[T, S](ops)
	addFloatReductions[T](ops)
	addClasses[T](ops)
	addNetwork[T](ops)
	addLogCumSumExp[T](ops)
	addFloatSeries[T](ops)
	addQuantiles[T](ops)
	addFloatGroups[T](ops)
	addFloatSampling[T](ops)
}

func addInts[T mat.Int, S mat.Element](ops table) {
	addElements[T, S](ops)
	addIntConstructors[T, S](ops)
	addIntArithmetic[T](ops)
	addIntScalars[T](ops)
	addIntReductions[T](ops)
	ops.add("random.Integers", randomIntegers[T])
}

func addElements[T, S mat.Element](ops table) {
	addConstructors[T, S](ops)
	addArrayMethods[T](ops)
	addJoins[T](ops)
	addIndexing[T](ops)
	addSearches[T](ops)
	addComparisons[T, S](ops)
	addSelections[T, S](ops)
	addScans[T](ops)
	addSeries[T](ops)
	addOrder[T](ops)
	addGroups[T](ops)
	addCasts[T](ops)
}

func property(dtype, name string) func(kit.Case) {
	return func(c kit.Case) {
		// Every property gets the same seeds, but should not meet the same shapes.
		c.Rand = rand.New(rand.NewPCG(c.Rand.Uint64(), uint64(crc32.ChecksumIEEE([]byte(dtype+name)))))
		tables[dtype][name](newTrial(c, name))
	}
}

func TestOperations(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1600)) // a tiny heap is collected so often that it costs a fifth of the time
	all := table{}
	for _, ops := range tables {
		maps.Copy(all, ops)
	}
	for _, name := range all.names() {
		t.Run(name, func(t *testing.T) {
			for dtype, ops := range tables {
				if ops[name] != nil {
					t.Run(dtype, func(t *testing.T) { kit.Check(t, property(dtype, name)) })
				}
			}
		})
	}
}

func FuzzOperations(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for range 32 {
		seed := make([]byte, 256)
		if _, err := random.Read(seed); err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	dtypes := slices.Sorted(maps.Keys(tables))
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) {
		kit.Try(t, func(c kit.Case) {
			defer func() { isa.Active = isa.Best }()
			isa.Active = isa.Level(c.Rand.IntN(int(isa.Best) + 1))
			dtype := kit.Pick(c, dtypes...)
			name := kit.Pick(c, tables[dtype].names()...)
			c.Logf("%s of %s on %v", name, dtype, isa.Active)
			property(dtype, name)(c)
		})
	}))
}
