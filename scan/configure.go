package scan

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/scanopt"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// configure checks the axis and options of s, whose result holds T, and sets them.
func configure[T mat.Element](c *layout.Check, s *strided.Scan, axis int, opts []Option) {
	s.Axis = c.LaneAxis(axis, len(s.Src.Shape))
	if len(opts) == 0 {
		return
	}
	var set scanopt.Set
	for _, o := range opts {
		set.Add(c, scanopt.Option(o), elem.KindOf[T]())
	}
	s.Flags = set.Flags
	view := func(role scanopt.Role) *strided.View {
		if set.Arguments[role] == nil || c.Err != nil {
			return nil
		}
		v := argument[T](c, role, set.Arguments[role].Value)
		v.Layout = role.Place(c, v.Layout, s.Src.Shape, s.Axis)
		return &v
	}
	s.Skip, s.Restart, s.From = view(scanopt.Skip), view(scanopt.Restart), view(scanopt.From)
}

var argumentNames = [...]string{scanopt.Skip: "Skip's mask", scanopt.Restart: "Restart's mask", scanopt.From: "From's value"}

func argument[T mat.Element](c *layout.Check, role scanopt.Role, value any) strided.View {
	switch value := value.(type) {
	case elem.Number:
		return strided.Scalar(elem.KindOf[T](), value)
	case *mask.Dense:
		return strided.Operand(c, argumentNames[role], value)
	}
	return strided.Input[mat.Dense[T]](c, argumentNames[role], value)
}
