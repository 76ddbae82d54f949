// The means of a group's windows. They are made from plain sums, since a Mean's extremes and its reduced sum would
// cost several times as much at every step, and matter only to level windows, whose elements are equal, and to huge ones.
#pragma once

#include <float.h>

#include "slide_plain.cuh"

using Means = OfFloats<Mean>;

// totalMean sums up a run. Unless that is level, the sum of its elements' sizes serves for both extremes.
template <bool isDense> DEVICE Means totalMean(const Windows& p, Run<Means> run) {
  constexpr int steps = Stage<Means>::runSteps;
  const uint32 present = run.present();
  if (!present) return Means::none(p);  // in a dense warp too, where an idle thread's run would pass for level
  float64 sum = -0.0, sizes = -0.0;
  UNROLL for (int j = 0; j < steps; j++) {
    const float64 x = run.at<isDense>(p, j).summary.bare.sum;
    sum += x, sizes += fabs(x);
  }
  const float64 count = __popc(present), first = run.x(__ffs(present) - 1), bound = lesser(sizes, DBL_MAX);
  float64 reduced = sum * Mean::reduction;
  bool isLevel = first == run.x(31 - __clz(present));
  if (isLevel || !isfinite(sum)) {
    reduced = 0;
    // Unrolled whole, it would keep all the elements in registers from the sum on.
    _Pragma("unroll 4") for (int j = 0; j < steps; j++) {
      const Means own = run.at<isDense>(p, j);
      reduced = fma(own.summary.bare.sum, Mean::reduction, reduced), isLevel &= own.count == 0 | run.x(j) == first;
    }
    if (!isfinite(reduced)) return {count, {{reduced, reduced, reduced}, reduced}};
  }
  return {count, {isLevel ? BareMean{sum, first, first} : BareMean{sum, -bound, bound}, reduced}};
}

// A Streak is the equal elements with which some steps end. A window that has no others is level.
struct Streak {
  float64 value, length;

  DEVICE void take(bool isPresent, float64 x) {
    if (isPresent) length = x == value ? length + 1 : 1, value = x;
  }
};

// streakBefore returns the streak that the entering elements continue, if the middle lets a window be level.
template <int n> DEVICE Streak streakBefore(const Group<Means>& group) {
  const Mean& middle = group.middle.summary;
  if (middle.bare.least < middle.bare.most || isNaN(middle.reduced)) return {NAN, 0};
  Streak streak = {middle.bare.least, group.middle.count};
  NO_UNROLL for (uint32 earlier = group.leaving.present(n); earlier; streak.length++) {
    const int step = 31 - __clz(earlier);
    if (streak.length > 0 && group.leaving.x(step) != streak.value) break;
    streak.value = group.leaving.x(step), earlier ^= 1 << step;
  }
  return streak;
}

// mayOverflow keeps a NaN or an infinity alone from being taken for an overflow.
template <int n> DEVICE bool mayOverflow(const Group<Means>& group) {
  const float64 sum = group.middle.summary.bare.sum, reduced = group.middle.summary.reduced;
  bool may = isfinite(sum) ? isHuge(sum) : !isNaN(reduced) && reduced != sum;
  NO_UNROLL for (int j = 0; j < n; j++) may |= isHuge(group.leaving.x(j)) | isHuge(group.entering.x(j));
  return may;
}

// emitSlowly uses whole summaries.
template <int n> DEVICE void emitSlowly(const Windows& p, const Group<Means>& group) {
  Means rest = group.middle;
  NO_UNROLL for (int j = 0, end = n; j < n; j++) {
    if (group.entering.marks.cuts >> j & 1) rest = Means::none(p), end = 0;
    rest = rest.plus(group.entering.at(p, j));
    group.leaving.set(j, group.leaving.extend(p, Means::none(p), j + 1, end).plus(rest).result(p));
  }
}

template <int n> DEVICE void emitMeans(const Windows& p, Form form, const Group<Means>& group) {
  using Sums = OfFloats<Total>;
  const Run<Means>&leaving = group.leaving, &entering = group.entering;
  const Group<Sums> sums = {{leaving.words, leaving.marks}, {entering.words, entering.marks}, {group.middle.count, {group.middle.summary.bare.sum}}};
  const float64 fewest = greater(1.0, p.minCount);
  Streak streak = streakBefore<n>(group);
  float64 means[n], flaws = 0;
  inForm(form, [&](auto in) {
    eachWindow<n, in.value>(p, sums, [&](int j, const Sums& window) {
      streak.take(in.value == dense || !(entering.marks.absent & 1 << j), entering.x(j));
      const float64 mean = keptFloat(window.summary.sum / window.count);
      means[j] = (streak.length < window.count ? mean : streak.value) + (window.count < fewest ? NAN : 0.0);
      flaws = flawed(window.summary.sum, flaws);
    });
  });
  // The finite means are kept, so that their bits do not depend on their neighbours.
  if (isNaN(flaws) && mayOverflow<n>(group)) {
    emitSlowly<n>(p, group);
    UNROLL for (int j = 0; j < n; j++) means[j] = isfinite(means[j]) ? means[j] : leaving.x(j);
  }
  UNROLL for (int j = 0; j < n; j++) leaving.words[j] = means[j];
}
