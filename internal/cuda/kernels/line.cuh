// Points on a line.
#pragma once

#include "elements.cuh"

// between returns the point a fraction f of the way from a to b. An infinite end
// gives that infinity, and opposite ones NaN.
DEVICE float64 between(float64 a, float64 b, float64 f) {
  const float64 rise = b - a;
  float64 point = f == 1 ? b : a + f * rise;
  if (!(fabs(rise) < INFINITY)) seldom(), point = isinf(a) || isinf(b) ? a + b : f == 1 ? b : (1 - f) * a + f * b;
  return a == b ? a : point;
}

// A QuantilePlace is where a quantile of n numbers lies: at a rank, or some way on to the next.
struct QuantilePlace {
  int64 rank;
  float64 way;

  DEVICE QuantilePlace(float64 fraction, float64 n) {
    const float64 h = fraction * (n - 1), below = floor(h);
    rank = int64(below), way = h - below;
  }

  // value takes the number that is 0 or 1 above the rank.
  template <class F> DEVICE float64 value(F above) const {
    const float64 x = above(0);
    return way > 0 ? between(x, above(1), way) : x;
  }
};

// quantileOf returns a quantile of n numbers, given the one of each rank.
template <class F> DEVICE float64 quantileOf(float64 fraction, float64 n, F ranked) {
  const QuantilePlace place(fraction, n);
  return place.value([&](int above) { return ranked(place.rank + above); });
}
