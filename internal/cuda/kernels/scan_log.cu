// The logarithm of a running sum of exponentials.
#include "scan.cuh"

#include "exponentials.cuh"

namespace {

// The trees work in the Computed type. Errors would pile up from piece to piece, so a Carry keeps float64.
template <class T> struct RunningLogSumExp : ScanRule<T, Exponentials<Computed<T>>> {
  using State = Exponentials<Computed<T>>;
  using Carried = Exponentials<float64>;
  static constexpr bool rounds = true, isLong = isSame<T, float64>;

  DEVICE State identity() const { return {neutral(), 0}; }
  DEVICE Computed<T> neutral() const { return lowest<Computed<T>>(); }
  DEVICE State of(Computed<T> x, int64) const { return {x, 0}; }
  template <class F> DEVICE Exponentials<F> combine(Exponentials<F> a, Exponentials<F> b) const { return a.plus(b); }
  DEVICE State step(State s, Computed<T> x, int64) const { return s.plus(x); }
  DEVICE T show(State s) const { return convert<T>(s.largest + quickLog1p(s.rest)); }
};

}  // namespace

EACH_FLOAT(SCAN_BY, log_cum_sum_exp, RunningLogSumExp)
