// What each statistic needs to know of some consecutive elements. The zero
// summary is of nothing, but for integers. The formulas are the host's.
#pragma once

#include "line.cuh"
#include "operators.cuh"
#include "window_ranks.cuh"

template <class Op> struct OfIntegers {
  int64 value;

  static DEVICE OfIntegers none(const Windows& p) { return {int64(p.nothing)}; }
  static DEVICE OfIntegers at(const Windows& p, int64 i) { return {int64(p.x[i])}; }
  DEVICE OfIntegers plus(OfIntegers later) const { return {Op::apply(value, later.value)}; }
  DEVICE uint64 result(const Windows&, int64, int64, Bounds) const { return value; }
};

// OfFloats counts the present elements beside a summary S of them.
template <class S> struct OfFloats {
  float64 count;
  S summary;

  static DEVICE OfFloats none(const Windows&) { return {}; }

  static DEVICE OfFloats at(const Windows& p, int64 i) {
    if (p.x[i] == vacant) return {};
    return {1, S::of(fromBits<float64>(p.x[i]), p.y ? fromBits<float64>(p.y[i]) : 0)};
  }

  DEVICE OfFloats plus(OfFloats later) const {
    if (count == 0 || later.count == 0) return count == 0 ? later : *this;
    return {count + later.count, summary.plus(count, later.summary)};
  }

  DEVICE uint64 result(const Windows& p, int64 lane, int64 own, Bounds bounds) const {
    if (count < p.minCount || (p.keepsGaps && p.x[p.index(lane, own)] == vacant)) return toBits(float64(NAN));
    return toBits(summary.value(p, count, p.index(lane, bounds.first), p.index(lane, bounds.end)));
  }
};

struct Total {
  float64 sum;

  static DEVICE Total of(float64 x, float64) { return {x + 0}; }
  DEVICE Total plus(float64, Total later) const { return {sum + later.sum}; }
  DEVICE float64 value(const Windows&, float64, int64, int64) const { return sum; }
};

// A Mean is also added at a smaller scale, in case its sum overflows.
struct Mean {
  float64 sum, reduced, least, most;

  static DEVICE Mean of(float64 x, float64) { return {x + 0, x * 0x1p-64, x, x}; }
  DEVICE Mean plus(float64, Mean later) const { return {sum + later.sum, reduced + later.reduced, fmin(least, later.least), fmax(most, later.most)}; }

  DEVICE float64 value(const Windows&, float64 n, int64, int64) const {
    return lesser(most, greater(least, isfinite(sum) ? sum / n : reduced / n * 0x1p64));
  }
};

template <class Op> struct Best {
  float64 best;

  static DEVICE Best of(float64 x, float64) { return {x}; }
  DEVICE Best plus(float64, Best later) const { return Op::reaches(later.best, best) ? later : *this; }
  DEVICE float64 value(const Windows&, float64, int64, int64) const { return best; }
};

// A Side is the sums of one input's deviations from one of its own elements. Its form is 1 for a deviation.
struct Side {
  float64 origin, sum, squares;

  static DEVICE Side of(float64 x, float64 = 0) { return {x, x - x, 0}; }

  DEVICE Side plus(float64 count, Side later) const {
    float64 shift = origin - later.origin, moved = count * shift;
    return {later.origin, sum + later.sum + moved, squares + later.squares + shift * (sum + sum + moved)};
  }

  DEVICE float64 scatter(float64 n) const { return greater(0.0, n * squares - sum * sum); }

  DEVICE float64 value(const Windows& p, float64 n, int64, int64) const {
    float64 variance = scatter(n) / (n * (n - p.lost));
    return p.form ? sqrt(variance) : variance;
  }
};

// Its form is 1 for a correlation.
struct Pair {
  Side x, y;
  float64 products;

  static DEVICE Pair of(float64 x, float64 y) { return {Side::of(x), Side::of(y), 0}; }

  DEVICE Pair plus(float64 count, Pair later) const {
    float64 shiftX = x.origin - later.x.origin, shiftY = y.origin - later.y.origin;
    return {x.plus(count, later.x), y.plus(count, later.y), products + later.products + (shiftX * y.sum + shiftY * (x.sum + count * shiftX))};
  }

  DEVICE float64 value(const Windows& p, float64 n, int64, int64) const {
    float64 scatter = n * products - x.sum * y.sum;
    if (!p.form) return scatter / (n * (n - p.lost));
    return lesser(1.0, greater(-1.0, scatter / (sqrt(x.scatter(n)) * sqrt(y.scatter(n)))));
  }
};

// A quantile's own work is in the wavelet matrix.
struct Quantile {
  int64 hasNaN;

  static DEVICE Quantile of(float64 x, float64) { return {isNaN(x)}; }
  DEVICE Quantile plus(float64, Quantile later) const { return {hasNaN | later.hasNaN}; }

  DEVICE float64 value(const Windows& p, float64 n, int64 first, int64 end) const {
    if (hasNaN) return NAN;
    float64 h = p.fraction * (n - 1), below = floor(h), x = ranked(p, first, end, int64(below));
    return h > below ? between(x, ranked(p, first, end, int64(below) + 1), h - below) : x;
  }
};
