package op_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// The public signatures rule these faults out, so only a descriptor shows them.
func TestDescriptorsRefuseKindsAndOptionsThatTheyDoNotTake(t *testing.T) {
	forwardOnly := op.Scan{Info: op.Info{Name: "Forward", Takes: elem.Floats}, Options: op.Exclusive}
	for want, check := range map[string]func(*layout.Check){
		"Sqrt does not take elements of int32":     func(c *layout.Check) { op.Sqrt.Check(c, elem.Int32, []int{2}) },
		"BitAnd does not take elements of float16": func(c *layout.Check) { op.BitAnd.Check(c, elem.Float16, nil, nil) },
		"Sum does not take elements of bool":       func(c *layout.Check) { op.Sum.Check(c, elem.Bit, nil, nil, nil) },
		"Forward does not take Reverse and Center": func(c *layout.Check) {
			forwardOnly.Check(c, elem.Float64, nil, 0, &op.ScanCall{Options: op.Exclusive | op.Reverse | op.Center})
		},
	} {
		var c layout.Check
		check(&c)
		if !errors.Is(c.Err, errs.ErrArgument) || !strings.HasSuffix(c.Err.Error(), want) {
			t.Errorf("got %v, want %q", c.Err, want)
		}
	}
}

func TestAScanDescribesTheStateOfItsKernels(t *testing.T) {
	for d, f := range map[*op.Scan]*lanes.Family{
		&op.CumSum: &lanes.CumSum, &op.CumProd: &lanes.CumProd, &op.CumMax: &lanes.CumMax, &op.CumMin: &lanes.CumMin,
		&op.CumMaxIndex: &lanes.CumMaxIndex, &op.CumMinIndex: &lanes.CumMinIndex,
		&op.LogCumSumExp: &lanes.LogCumSumExp, &op.CumCount: &lanes.CumSum,
	} {
		if d.Parts != f.Parts || d.Indexed != f.Indexed {
			t.Errorf("%s has %d parts, and its kernels %d; indexed: %t and %t", d.Name, d.Parts, f.Parts, d.Indexed, f.Indexed)
		}
	}
}
