// Points on a line.
#pragma once

#include "elements.cuh"

// between returns the point a fraction f of the way from a to b. An infinite end
// gives that infinity, and opposite ones NaN.
DEVICE float64 between(float64 a, float64 b, float64 f) {
  if (a == b) return a;
  if (isinf(a) || isinf(b)) return a + b;
  float64 rise = b - a;
  return f == 1 ? b : isinf(rise) ? (1 - f) * a + f * b : a + f * rise;
}

// quantileOf returns a quantile of n numbers, given the one of each rank.
template <class F> DEVICE float64 quantileOf(float64 fraction, float64 n, F ranked) {
  float64 h = fraction * (n - 1), below = floor(h), x = ranked(int64(below));
  return h > below ? between(x, ranked(int64(below) + 1), h - below) : x;
}
