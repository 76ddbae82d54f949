// The sums of squares that norms fold.
#pragma once

#include <float.h>

#include "scaled.cuh"

// Squares are taken about 0.
struct Squares {
  float64 squares;

  template <class F, int n> static DEVICE Squares of(const F (&x)[n]) {
    float64 sum = 0;
    UNROLL for (float64 value : x) sum = fma(value, value, sum);
    return {sum};
  }

  DEVICE float64 center() const { return 0; }
  DEVICE Squares plus(Squares other) const { return {squares + other.squares}; }
  DEVICE Squares times(float64 factor) const { return {squares * factor * factor}; }
};

// Deviations are squares about the mean so far, so that a large mean cancels
// nothing (Chan, Golub and LeVeque).
struct Deviations {
  float64 count, mean, squares;

  // The mean is found from the first element, so that of equal ones is exact.
  template <class F, int n> static DEVICE Deviations of(const F (&x)[n]) {
    float64 first = x[0], excess = 0, sum = 0;
    UNROLL for (float64 value : x) excess += value - first;
    float64 mean = fma(excess, 1.0 / n, first);
    UNROLL for (float64 value : x) sum = fma(value - mean, value - mean, sum);
    return {n, mean, sum};
  }

  DEVICE float64 center() const { return mean; }

  DEVICE Deviations plus(Deviations other) const {
    if (count == 0 || other.count == 0) return count == 0 ? other : *this;
    float64 both = count + other.count, gap = other.mean - mean, shift = gap * (other.count / both);
    return {both, mean + shift, squares + other.squares + gap * shift * count};
  }

  DEVICE Deviations times(float64 factor) const { return {count, mean * factor, squares * factor * factor}; }
};

// A Standardizer maps an element to (x - center) / sqrt(variance + eps).
struct Standardizer {
  float64 center, factor;

  template <class Moments> static DEVICE Standardizer of(Moments m, int64 count, float64 eps) {
    return {m.center(), 1 / sqrt(m.squares / float64(count) + eps)};
  }

  DEVICE float64 operator()(float64 x) const { return (x - center) * factor; }
};

// Unscaled serves the types whose squares are far within float64's range.
template <class Moments> struct Unscaled {
  Moments moments;

  static DEVICE Unscaled none() { return {}; }
  template <int n> static DEVICE Unscaled of(const float32 (&x)[n]) { return {Moments::of(x)}; }
  DEVICE Unscaled plus(Unscaled other) const { return {moments.plus(other.moments)}; }
  DEVICE Standardizer standardizer(int64 count, float64 eps) const { return Standardizer::of(moments, count, eps); }
};

// Rescaled has the moments of elements in units of 2^exponent, near the largest of them.
template <class Moments> struct Rescaled {
  static constexpr int widest = 1022;

  Moments moments;
  int64 exponent;

  struct Scaling {
    float64 perUnit;
    Standardizer inUnits;
    DEVICE float64 operator()(float64 x) const { return inUnits(x * perUnit); }
  };

  static DEVICE Rescaled none() { return {{}, -widest}; }

  template <int n> static DEVICE Rescaled of(const float64 (&x)[n]) {
    int exponent = -widest;
    UNROLL for (float64 value : x) exponent = greater(exponent, exponentOf(value));
    exponent = lesser(exponent, widest);
    float64 inUnits[n];
    UNROLL for (int j = 0; j < n; j++) inUnits[j] = x[j] * powerOfTwo(-exponent);
    return {Moments::of(inUnits), exponent};
  }

  DEVICE Rescaled plus(Rescaled other) const {
    int64 larger = greater(exponent, other.exponent);
    return {in(larger).plus(other.in(larger)), larger};
  }

  // The unit is no less than the root of eps. What is left of eps still keeps a constant lane from 0/0.
  DEVICE Scaling standardizer(int64 count, float64 eps) const {
    int unit = greater(int(exponent), eps > 0 ? exponentOf(eps) / 2 : -widest);
    float64 perUnit = powerOfTwo(-unit);
    return {perUnit, Standardizer::of(in(unit), count, eps > 0 ? greater(eps * perUnit * perUnit, DBL_MIN) : 0)};
  }

 private:
  DEVICE Moments in(int64 unit) const { return moments.times(powerOfTwo(within(exponent - unit, widest))); }
};
