// Neighbouring windows of variances and their kin, about the origin of what they have in common. No sum then has to move.
#pragma once

#include "slide_group.cuh"
#include "window_summaries.cuh"

// totalAboutOrigin sums up a run about its first present element.
template <bool isDense, class Summary> DEVICE Summary totalAboutOrigin(const Windows& p, Run<Summary> run) {
  constexpr int steps = Stage<Summary>::runSteps;
  const uint32 present = isDense ? ~0u : kept(int(run.present()));
  const int first = isDense ? 0 : __ffs(present | 1 << (steps - 1)) - 1;
  auto total = Summary::of(p, isDense || present, run.x(first), run.y(first)).summary;
  UNROLL for (int j = 1; j < steps; j++) total = total.with(isDense || present & 1 << j, run.x(j), run.y(j));
  return {float64(isDense ? steps : __popc(present)), total};
}

template <int n, Form form, class Summary> DEVICE void emitAboutOrigin(const Windows& p, const Group<Summary>& group) {
  const Run<Summary>&leaving = group.leaving, &entering = group.entering;
  Summary middle = group.middle;
  Census<n, form> census(leaving.marks, entering.marks, middle.count);
  auto originAt = [&](int step) { return entering.template at<true>(p, lesser(step, n - 1)).summary; };

  // Where the middle is empty, the first element to enter is the origin. The windows before it are suffixes alone.
  int first = 0;
  if (middle.count == 0) {
    first = lesser(census.firstToEnter(0), census.firstCut);
    middle.summary = originAt(first);
    Summary suffix = Summary::none(p);
    NO_UNROLL for (int j = n - 1; first > 0 && j >= 0; j--) {
      const Summary own = leaving.at(p, j);
      if (j < first) leaving.set(j, suffix.result(p));
      suffix = suffix.plus(own);
    }
  }

  decltype(middle.summary) suffixes[n], prefix = middle.summary.emptied();
  suffixes[n - 1] = middle.summary;
  UNROLL for (int j = n - 1; j > 0; j--) suffixes[j - 1] = suffixes[j].with(census.leaves(j), leaving.x(j), leaving.y(j));
  UNROLL for (int j = 0; j < n; j++) {
    if (census.isCut(j)) seldom(), census.cutAt(j), prefix = originAt(census.firstToEnter(j));
    prefix = prefix.with(census.enters(j), entering.x(j), entering.y(j));
    const uint64 result = Summary{census.count(j), j < census.firstCut ? prefix.plusAlike(suffixes[j]) : prefix}.result(p);
    if (j >= first) leaving.set(j, result);
  }
}
