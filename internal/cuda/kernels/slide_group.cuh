// Neighbouring outputs of a thread, which are no more than a window has elements.
#pragma once

#include "slide_tile.cuh"

// The window of each output in a Group has the leaving elements after its own, the middle that all
// of them share, and the entering elements up to its own. The outputs replace the leaving elements.
template <class Summary> struct Group {
  Run<Summary> leaving, entering;
  Summary middle;
};

// A Form is the most that the runs of a warp have, which takes one of them whole. All give the same bits.
enum Form { dense, withGaps, withCuts };

template <Form form> struct InForm { static constexpr Form value = form; };

template <class F> DEVICE void inForm(Form form, F f) {
  if (form == dense) f(InForm<dense>{});
  else if (form == withGaps) f(InForm<withGaps>{});
  else f(InForm<withCuts>{});
}

// formOf is called by the whole warp.
DEVICE Form formOf(bool hasGaps, bool hasCuts) { return __any_sync(wholeWarp, hasCuts) ? withCuts : __any_sync(wholeWarp, hasGaps) ? withGaps : dense; }

// A Census counts the elements in the windows of a group of n, from their marks.
template <int n, Form form> struct Census {
  static constexpr uint32 group = (1 << n) - 1;

  uint32 present, cuts;  // the first has the leaving steps, and above them the entering ones
  float64 middle;
  int firstCut;

  DEVICE Census(Marks leaving, Marks entering, float64 inMiddle)
      : present(form == dense ? ~0u : (~leaving.absent & group) | ~entering.absent << n),
        cuts(form == withCuts ? entering.cuts : 0),
        middle(inMiddle),
        firstCut(form == withCuts ? __ffs(cuts | 1 << n) - 1 : n) {}

  DEVICE bool leaves(int step) const { return present & 1 << step; }
  DEVICE bool enters(int step) const { return present & 1 << (n + step); }
  DEVICE bool isCut(int step) const { return cuts & 1 << step; }
  DEVICE int firstToEnter(int step) const { return __ffs((present >> n & ~0u << step) | 1 << n) - 1; }

  // cutAt must be called for each cut before the outputs from it on are counted.
  DEVICE void cutAt(int step) { present &= ~0u << (n + step), middle = 0; }
  DEVICE float64 count(int step) const { return middle + __popc(present & group << (step + 1)); }
};
