// What each statistic needs to know of some consecutive elements. The summary
// of an absent one changes no other. The formulas are the host's.
#pragma once

#include "operators.cuh"
#include "window_series.cuh"

// A minimum, whose form is 1, is the maximum of the complements.
template <class Op> struct OfIntegers {
  static constexpr bool isFloat = false, isPaired = false;
  using Word = int64;

  int64 value;

  static DEVICE int64 turned(const Windows& p, int64 x) { return isSame<Op, Maximum> ? x ^ -p.form : x; }
  static DEVICE OfIntegers none(const Windows& p) { return {turned(p, p.nothing)}; }
  static DEVICE OfIntegers of(const Windows& p, bool isPresent, Word x, Word) { return {turned(p, isPresent ? x : int64(p.nothing))}; }
  static DEVICE OfIntegers ofWords(const Windows& p, uint64 x, uint64) { return {turned(p, x)}; }
  DEVICE OfIntegers plus(OfIntegers later) const { return {Op::apply(value, later.value)}; }
  DEVICE uint64 result(const Windows& p) const { return turned(p, value); }
};

struct Best;
struct Pair;

// OfFloats counts the present elements beside a summary S of them.
template <class S> struct OfFloats {
  static constexpr bool isFloat = true, isPaired = isSame<S, Pair>;
  using Word = float64;

  float64 count;
  S summary;

  static DEVICE OfFloats none(const Windows&) { return {0, S::of(false, 0, 0)}; }

  static DEVICE OfFloats of(const Windows& p, bool isPresent, Word x, Word y) {
    return {isPresent ? 1.0 : 0.0, S::of(isPresent, isSame<S, Best> ? x * (p.form ? -1 : 1) : x, y)};
  }

  static DEVICE OfFloats ofWords(const Windows& p, uint64 x, uint64 y) { return of(p, x != vacant, fromBits<Word>(x), fromBits<Word>(y)); }

  DEVICE OfFloats plus(OfFloats later) const { return {count + later.count, summary.plus(count, later.summary, later.count)}; }

  DEVICE uint64 result(const Windows& p) const {
    // A value is quick, and safe for any count, so it is chosen without a branch.
    const float64 value = keptFloat(summary.value(p, count));
    return toBits(count < p.minCount ? float64(NAN) : value);
  }
};

// Its form is 1 for the mean of a type narrower than float64, whose sum cannot overflow, and of equal elements is exact.
struct Total {
  float64 sum;

  static DEVICE Total of(bool isPresent, float64 x, float64) { return {isPresent ? x : 0}; }
  DEVICE Total plus(float64, Total later, float64) const { return {sum + later.sum}; }
  DEVICE float64 value(const Windows& p, float64 n) const { return p.form ? (sum + 0) / n : sum + 0; }
};

// No sum overflows without a huge term.
DEVICE bool isHuge(float64 x) { return fabs(x) > 0x1p960 && isfinite(x); }

// A BareMean is that of elements whose sum does not overflow. If it may have, the value is vacant.
struct BareMean {
  float64 sum, least, most;

  static DEVICE BareMean of(bool isPresent, float64 x, float64) {
    float64 bound = isPresent ? x : NAN;
    return {isPresent ? x : 0, bound, bound};
  }

  DEVICE BareMean plus(float64, BareMean later, float64) const { return {sum + later.sum, fmin(least, later.least), fmax(most, later.most)}; }

  // within takes a mean that is a number.
  DEVICE float64 within(float64 mean) const { return fmin(most, fmax(least, mean)) + 0; }

  DEVICE float64 value(const Windows&, float64 n) const {
    // An infinite bound hides only elements whose overflow gives the same infinity.
    float64 mean = within(sum / n);
    if (!isfinite(sum)) seldom(), mean = isHuge(least) || isHuge(most) ? fromBits<float64>(vacant) : sum;
    return mean;
  }
};

// A Mean is also added at a smaller scale, in case its sum overflows.
struct Mean {
  static constexpr float64 reduction = 0x1p-64;

  BareMean bare;
  float64 reduced;

  static DEVICE Mean of(bool isPresent, float64 x, float64) {
    const BareMean bare = BareMean::of(isPresent, x, 0);
    return {bare, bare.sum * reduction};
  }

  DEVICE Mean plus(float64, Mean later, float64) const { return {bare.plus(0, later.bare, 0), reduced + later.reduced}; }

  DEVICE float64 value(const Windows&, float64 n) const {
    if (isfinite(bare.sum)) return bare.within(bare.sum / n);
    return seldom(), isNaN(reduced) ? reduced : bare.within(reduced / (n * reduction));
  }
};

// A minimum, whose form is 1, is the maximum of the negatives.
struct Best {
  float64 best;

  static DEVICE Best of(bool isPresent, float64 x, float64) { return {isPresent ? x : -float64(INFINITY)}; }
  DEVICE Best plus(float64, Best later, float64) const { return Maximum::reaches(later.best, best) ? later : *this; }
  DEVICE float64 value(const Windows& p, float64) const { return p.form ? -best : best; }
};

// flawed is value, or NaN unless by is finite.
DEVICE float64 flawed(float64 by, float64 value) { return fma(0.0, by, value); }

// A Side is the sums of one input's deviations from one of its own elements. Its form is 1 for a deviation.
struct Side {
  float64 origin, sum, squares;

  // Adding -0 costs nothing.
  static DEVICE Side of(bool isPresent, float64 x, float64 = 0) { return {isPresent ? x : 0, -0.0, -0.0}; }

  // shiftTo returns how far the origin of some later elements is from the one that they share with these.
  DEVICE float64 shiftTo(Side later, float64 count) const { return later.origin - originWith(later, count); }
  DEVICE float64 originWith(Side later, float64 count) const { return count > 0 ? origin : later.origin; }

  DEVICE Side plus(float64 count, Side later, float64 laterCount) const {
    const float64 shift = shiftTo(later, count), shifted = fma(laterCount, shift, later.sum);
    return {originWith(later, count), sum + shifted, fma(shift, later.sum + shifted, squares + later.squares)};
  }

  DEVICE float64 deviation(bool isPresent, float64 x) const {
    const float64 d = keptFloat(x - origin);
    return isPresent ? d : 0;
  }
  DEVICE Side emptied() const { return of(true, origin); }
  DEVICE Side with(bool isPresent, float64 x, float64 = 0) const {
    const float64 d = deviation(isPresent, x);
    return {origin, sum + d, fma(d, d, squares)};
  }
  DEVICE Side plusAlike(Side other) const { return {origin, sum + other.sum, squares + other.squares}; }

  // One deviation is 0, so only overflow or underflow makes the difference negative.
  DEVICE float64 scatter(float64 n) const { return fabs(fma(n, squares, -sum * sum)); }

  // An infinite origin shows in no sum if it is alone.
  DEVICE float64 value(const Windows& p, float64 n) const {
    const float64 variance = scatter(n) / flawed(origin, n * (n - p.lost));
    return p.form ? sqrt(variance) : variance;
  }
};

// Its form is 1 for a correlation.
struct Pair {
  Side x, y;
  float64 products;

  static DEVICE Pair of(bool isPresent, float64 x, float64 y) { return {Side::of(isPresent, x), Side::of(isPresent, y), -0.0}; }

  DEVICE Pair plus(float64 count, Pair later, float64 laterCount) const {
    const float64 shiftX = x.shiftTo(later.x, count), shiftY = y.shiftTo(later.y, count);
    const float64 moved = fma(shiftY, fma(laterCount, shiftX, later.x.sum), products + later.products);
    return {x.plus(count, later.x, laterCount), y.plus(count, later.y, laterCount), fma(shiftX, later.y.sum, moved)};
  }

  DEVICE Pair emptied() const { return of(true, x.origin, y.origin); }
  DEVICE Pair with(bool isPresent, float64 a, float64 b) const {
    return {x.with(isPresent, a), y.with(isPresent, b), fma(x.deviation(isPresent, a), y.deviation(isPresent, b), products)};
  }
  DEVICE Pair plusAlike(Pair other) const { return {x.plusAlike(other.x), y.plusAlike(other.y), products + other.products}; }

  DEVICE float64 value(const Windows& p, float64 n) const {
    const float64 scatter = n * products - x.sum * y.sum;
    if (!p.form) return flawed(x.sum, flawed(y.sum, scatter)) / flawed(x.origin, flawed(y.origin, n * (n - p.lost)));
    // Squares that have overflowed or vanished would pass for a correlation of 0 or 1.
    const float64 spread = sqrt(x.scatter(n)) * sqrt(y.scatter(n));
    return lesser(1.0, greater(-1.0, scatter / (spread > 0 ? flawed(spread, spread) : NAN)));
  }
};

// Summaries with an origin can also be emptied, take an element with no move of it, and be added to those that are alike in it.
template <class Summary> constexpr bool hasOrigin = isSame<Summary, OfFloats<Side>> || isSame<Summary, OfFloats<Pair>>;

// A quantile takes more than a summary, but its tiles are loaded as theirs are.
struct Quantile {};

// EACH_SUMMARY expands F(name, Summary) for the statistics that summaries alone give.
#define EACH_SUMMARY(F) \
  F(int_sum, OfIntegers<Add>) \
  F(int_best, OfIntegers<Maximum>) \
  F(sum, OfFloats<Total>) \
  F(best, OfFloats<Best>) \
  F(mean, OfFloats<Mean>) \
  F(spread, OfFloats<Side>) \
  F(pair, OfFloats<Pair>)
