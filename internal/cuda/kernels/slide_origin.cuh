// Neighbouring windows of variances and their kin, about the origin of what they have in common. No sum then has to move.
#pragma once

#include "slide_tile.cuh"
#include "window_summaries.cuh"

// totalAboutOrigin sums up a run about its first present element.
template <bool isDense, class Summary> DEVICE Summary totalAboutOrigin(const Windows& p, Run<Summary> run) {
  constexpr int steps = Stage<Summary>::runSteps;
  const uint32 present = kept(int((isDense ? ~0u : ~run.marks.absent) & ((1 << steps) - 1)));
  const int first = isDense ? 0 : __ffs(present | 1 << (steps - 1)) - 1;
  auto total = Summary::of(p, isDense || present, run.x(first), run.y(first)).summary;
  UNROLL for (int j = 1; j < steps; j++) total = total.with(isDense || present & 1 << j, run.x(j), run.y(j));
  return {float64(isDense ? steps : __popc(present)), total};
}

// emitAboutOrigin writes n outputs in the place of the leaving elements. Each window has those after its own, common, and the entering ones up to it.
template <int n, bool isDense, class Summary> DEVICE void emitAboutOrigin(const Windows& p, Run<Summary> leaving, Run<Summary> entering, Summary common) {
  constexpr uint32 group = (1 << n) - 1;
  const uint32 present = isDense ? ~0u : (~leaving.marks.absent & group) | ~entering.marks.absent << n;
  auto isPresent = [&](int step) { return (present & 1 << step) != 0; };

  // Where nothing is in common, the first element to enter is the origin. The windows before it are suffixes alone.
  int first = 0;
  if (common.count == 0) {
    first = isDense ? 0 : __ffs(present >> n | 1 << n) - 1;
    common.summary = entering.template at<true>(p, lesser(first, n - 1)).summary;
    Summary suffix = Summary::none(p);
    NO_UNROLL for (int j = n - 1; first > 0 && j >= 0; j--) {
      const Summary own = leaving.at(p, j);
      if (j < first) leaving.set(j, suffix.result(p));
      suffix = suffix.plus(own);
    }
  }

  decltype(common.summary) suffixes[n], prefix = common.summary.emptied();
  suffixes[n - 1] = common.summary;
  UNROLL for (int j = n - 1; j > 0; j--) suffixes[j - 1] = suffixes[j].with(isPresent(j), leaving.x(j), leaving.y(j));
  UNROLL for (int j = 0; j < n; j++) {
    prefix = prefix.with(isPresent(n + j), entering.x(j), entering.y(j));
    const Summary window = {common.count + __popc(present & group << (j + 1)), suffixes[j].plusAlike(prefix)};
    const uint64 result = window.result(p);
    if (j >= first) leaving.set(j, result);
  }
}
