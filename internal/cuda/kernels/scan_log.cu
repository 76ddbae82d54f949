// The logarithm of a running sum of exponentials.
#include "prelude.cuh"

#include "scan.cuh"

namespace {

// Exponentials stands for exp(largest) * (1 + rest). Leaving the 1 out keeps tiny terms.
struct Exponentials { float64 largest, rest; };

template <class T> struct RunningLogSumExp : ScanRule<T, Exponentials> {
  using State = Exponentials;

  DEVICE State identity() const { return {lowest<float64>(), 0}; }
  DEVICE State of(float64 x, int64) const { return {x, 0}; }
  DEVICE T show(State s) const { return convert<T>(s.largest + log1p(s.rest)); }

  DEVICE State combine(State a, State b) const {
    bool rises = b.largest > a.largest;
    State high = rises ? b : a, low = rises ? a : b;
    // Equal infinities are no distance apart.
    float64 scale = low.largest == high.largest ? 1 : exp(low.largest - high.largest);
    return {high.largest, high.rest + (1 + low.rest) * scale};
  }
};

}  // namespace

#define LOG_SCAN(name, T) KERNEL(name##_##T, Scan) { scanWith<RunningLogSumExp<T>>(p); }

EACH_FLOAT(LOG_SCAN, log_cum_sum_exp)
