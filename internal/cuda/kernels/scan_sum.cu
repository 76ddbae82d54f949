// Running sums, products and counts.
#include "prelude.cuh"

#include "scan.cuh"

namespace {

struct RunningCount : Running<Add, int64> {
  static constexpr bool counts = true;
};

}  // namespace

EACH_ELEMENT(SCAN, cum_sum, Running, Add)
EACH_ELEMENT(SCAN, cum_prod, Running, Multiply)
KERNEL(cum_sum_bool, Scan) { scanWith<RunningCount>(p); }
