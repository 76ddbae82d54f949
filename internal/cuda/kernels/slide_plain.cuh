// The sums or extremes of a group's windows, for which one word a step is enough.
#pragma once

#include "slide_group.cuh"
#include "window_summaries.cuh"

template <class Summary> DEVICE float64 countOf(const Summary& s) {
  if constexpr (Summary::isFloat) return s.count;
  else return 0;
}

// counted replaces the count, so that the compiler drops the sums that made it.
template <class Summary> DEVICE Summary counted(Summary s, float64 count) {
  if constexpr (Summary::isFloat) s.count = count;
  return s;
}

template <bool isDense, class Summary> DEVICE Summary plainTotal(const Windows& p, Run<Summary> run) {
  Summary total = run.template at<isDense>(p, 0);
  UNROLL for (int j = 1; j < Stage<Summary>::runSteps; j++) total = total.plus(run.template at<isDense>(p, j));
  return counted(total, __popc(run.present()));
}

// eachWindow has read all the leaving elements by its first visit.
template <int n, Form form, class Summary, class F> DEVICE void eachWindow(const Windows& p, Group<Summary> group, F visit) {
  Census<n, form> census(group.leaving.marks, group.entering.marks, countOf(group.middle));
  Summary suffixes[n], rest = group.middle;
  UNROLL for (int j = n - 1; j > 0; j--) {
    const Summary own = group.leaving.template at<form == dense>(p, j);
    suffixes[j - 1] = j == n - 1 ? own : own.plus(suffixes[j]);
  }
  UNROLL for (int j = 0; j < n; j++) {
    if (census.isCut(j)) seldom(), census.cutAt(j), rest = Summary::none(p);
    rest = rest.plus(group.entering.template at<form == dense>(p, j));
    visit(j, counted(j < n - 1 && j < census.firstCut ? suffixes[j].plus(rest) : rest, census.count(j)));
  }
}

template <int n, class Summary> DEVICE void emitPlain(const Windows& p, Form form, Group<Summary> group) {
  inForm(form, [&](auto in) { eachWindow<n, in.value>(p, group, [&](int j, const Summary& window) { group.leaving.set(j, window.result(p)); }); });
}
