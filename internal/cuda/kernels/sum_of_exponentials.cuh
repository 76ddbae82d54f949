// The fold of LogSumExp and the softmaxes.
#pragma once

#include "exponentials.cuh"
#include "fold.cuh"

// Its terms are in the Computed type. Rescaling is in float64, since its errors pile up.
template <class T> struct SumOfExponentials : FoldRule<SumOfExponentials<T>, T> {
  using State = Exponentials<float64>;

  static DEVICE State identity() { return {lowest<float64>(), 0}; }
  static DEVICE State combine(State a, State b) { return a.plus(b); }

  template <int n, int width> static DEVICE State add(const Reduction&, State s, const Computed<T> (&x)[n], const Batch<T, n, width>&) {
    auto largest = Computed<T>(s.largest);
    int top = -1;
    UNROLL for (int j = 0; j < n; j++) {
      if (x[j] > largest) largest = x[j], top = j;
    }
    // A thread's first batch has nothing to rescale, but perhaps a NaN to keep.
    if (top >= 0) s = s.largest == lowest<float64>() ? State{largest, 0 * s.rest} : s.plus(float64(largest));
    UNROLL for (int j = 0; j < n; j++) {
      auto term = expBelow(x[j], largest);
      s.rest += j == top ? 0 : term;
    }
    return s;
  }
};
