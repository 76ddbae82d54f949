// Running sums, products and counts.
#include "scan.cuh"

#include "operators.cuh"
#include "scaled.cuh"

namespace {

template <class Op, class T> struct Running : ScanRule<T, Accumulated<T>> {
  using State = Accumulated<T>;
  static constexpr bool rounds = !isInt<T>, sums = isSame<Op, Add>;

  DEVICE State identity() const { return Op::template identity<State>(); }
  DEVICE Computed<T> neutral() const { return isSame<Op, Add> ? 0 : 1; }
  DEVICE State of(Computed<T> x, int64) const { return x; }
  DEVICE State combine(State a, State b) const { return Op::apply(a, b); }
  DEVICE State step(State s, State x, int64) const { return combine(s, x); }
  DEVICE T show(State s) const { return convert<T>(s); }
  DEVICE bool isBelow(State a, State b) const { return a < b; }
};

template <class T> struct RunningProduct : ScanRule<T, Scaled> {
  static constexpr bool rounds = true;

  DEVICE Scaled identity() const { return {1, 0}; }
  DEVICE Computed<T> neutral() const { return 1; }
  DEVICE Scaled of(float64 x, int64) const { return Scaled::of(x); }
  DEVICE Scaled combine(Scaled a, Scaled b) const { return a.times(b); }
  DEVICE Scaled step(Scaled s, Computed<T> x, int64) const { return this->tame ? Scaled{s.mantissa * x, s.exponent} : s.times(x); }
  DEVICE Scaled settle(Scaled s) const { return s.settled(); }
  DEVICE T show(Scaled s) const { return s.rounded<T>(); }
  DEVICE bool isBelow(Scaled a, Scaled b) const { return a < b; }

  // Factors within 2^±(512/n) keep the mantissa in range for a whole run.
  template <int n> DEVICE bool isTame(const Pack<T, n>& run) const {
    constexpr bool isDouble = isSame<T, float64>;
    constexpr uint32 one = isDouble ? 0x3ff00000 : 0x3f800000, reach = 512 / n << (isDouble ? 20 : 23);
    uint32 offsets = 0;  // of the encodings' high words, from the least
    UNROLL for (T x : run.at) offsets |= uint32(toBits(widen(x)) >> 32 * isDouble) - (one - reach);
    return (offsets & 0x7fffffff) < 2 * reach;
  }
};

static_assert(Run<RunningProduct<float32>>::groupSteps <= Scaled::unsettledFactors);

struct RunningCount : Running<Add, int64> {
  static constexpr bool counts = true;
};

}  // namespace

EACH_ELEMENT(SCAN, cum_sum, Running, Add)
EACH_INT(SCAN, cum_prod, Running, Multiply)
EACH_FLOAT(SCAN_BY, cum_prod, RunningProduct)
KERNEL(cum_sum_bool, Scan) { scanWith<RunningCount>(p); }
