package gpu

import (
	"github.com/cumulus/cumulus/internal/cuda"
	"github.com/cumulus/cumulus/internal/cuda/kernels"
)

type editedModule struct{ entry, ptx string }

func (m editedModule) Entry() string { return m.entry }
func (m editedModule) PTX() string   { return m.ptx }

// EditPTX changes the code of every later launch in the process.
func EditPTX(edit func(ptx string) string) {
	moduleOf = func(code *kernels.Kernel) cuda.Module { return editedModule{code.Entry(), edit(code.PTX())} }
}
