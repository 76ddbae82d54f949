// The arithmetic that element-wise kernels, reductions and scans share.
#pragma once

#include "elements.cuh"

struct Add {
  // Adding -0 changes no float, while adding +0 changes -0.
  template <class T> static DEVICE T identity() { return -T(0); }
  template <class T> static DEVICE T apply(T a, T b) { return T(Wrapping<T>(a) + Wrapping<T>(b)); }
};

struct Multiply {
  template <class T> static DEVICE T identity() { return T(1); }
  template <class T> static DEVICE T apply(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }
};

template <bool isMax> struct Extreme {
  template <class T> static DEVICE T identity() { return isMax ? lowest<T>() : highest<T>(); }

  // reaches reports whether x is at least as extreme as best. A NaN is the most extreme.
  template <class T> static DEVICE bool reaches(T x, T best) { return isNaN(x) | (isMax ? x >= best : x <= best); }

  // ofNumbers passes over a NaN, and orders -0 below +0, as the card's own instruction does.
  template <class T> static DEVICE T ofNumbers(T a, T b) { return isMax ? max(a, b) : min(a, b); }

  template <class T> static DEVICE T apply(T a, T b) { return isNaN(a) ? a : isNaN(b) ? b : ofNumbers(a, b); }
};

using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

// A value and where on the axis it was found, or -1.
template <class T> struct Found {
  T value;
  int64 position;
};
