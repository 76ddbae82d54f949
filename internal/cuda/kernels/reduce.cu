// Reductions: the rules, and a kernel that stores each lane's result.
#define LAUNCH_BOUNDS BLOCK_THREADS, 3
#include "prelude.cuh"

#include <float.h>

#include "scaled.cuh"
#include "sum_of_exponentials.cuh"

namespace {

// A OneByOne rule has take, which adds one element to a state.
template <class Rule, class T, class S> struct OneByOne : FoldRule<Rule, T> {
  using State = S;
  using Result = T;

  template <int n, int width> static DEVICE State add(const Reduction&, State s, const Computed<T> (&x)[n], const Batch<T, n, width>&) {
    UNROLL for (int j = 0; j < n; j++) s = Rule::take(s, x[j]);
    return s;
  }
};

template <class Op, class T, class State> struct Fold : OneByOne<Fold<Op, T, State>, T, State> {
  static DEVICE State identity() { return Op::template identity<State>(); }
  static DEVICE State combine(State a, State b) { return Op::apply(a, b); }
  static DEVICE State take(State s, State x) { return combine(s, x); }
  static DEVICE T finish(const Reduction&, State s) { return convert<T>(s); }
};

template <class Op, class T> using Total = Fold<Op, T, Accumulated<T>>;
template <class Op, class T> using Best = Fold<Op, T, Computed<T>>;

// Unlike a scan's, a reduction's sum starts from +0, as on the host.
struct Sum : Add {
  template <class T> static DEVICE T identity() { return 0; }
};

// SkippingNaN is an extreme for which NaN stands for nothing.
template <class Op> struct SkippingNaN {
  template <class T> static DEVICE T identity() { return T(NAN); }
  template <class T> static DEVICE T apply(T a, T b) { return Op::ofNumbers(a, b); }
};

template <class T> struct SumOfNumbers : OneByOne<SumOfNumbers<T>, T, float64> {
  static DEVICE float64 identity() { return 0; }
  static DEVICE float64 combine(float64 a, float64 b) { return a + b; }
  static DEVICE float64 take(float64 s, Computed<T> x) { return s + (isNaN(x) ? 0 : x); }
  static DEVICE T finish(const Reduction&, float64 s) { return convert<T>(s); }
};

template <class T> struct Product : FoldRule<Product<T>, T> {
  using State = Scaled;
  using Result = T;

  static DEVICE Scaled identity() { return {1, 0}; }
  static DEVICE Scaled combine(Scaled a, Scaled b) { return a.times(b).settled(); }
  static DEVICE T finish(const Reduction&, Scaled s) { return s.rounded<T>(); }

  template <int n, int width> static DEVICE Scaled add(const Reduction&, Scaled s, const Computed<T> (&x)[n], const Batch<T, n, width>&) {
    UNROLL for (int j = 0; j < n; j++) {
      s = s.times(x[j]);
      if ((j + 1) % Scaled::unsettledFactors == 0 || j + 1 == n) s = s.settled();
    }
    return s;
  }
};

// A MeanSum is a sum that has a finite mean if its terms are finite.
template <class T> struct MeanSum {
  float64 sum;

  DEVICE MeanSum plus(MeanSum other) const { return {sum + other.sum}; }
  DEVICE MeanSum plus(float64 x) const { return {sum + x}; }
  DEVICE float64 over(int64 count) const { return sum / float64(count); }
};

// Only float64 terms can overflow it, so they are also added at a smaller scale.
template <> struct MeanSum<float64> {
  float64 sum, reduced;

  DEVICE MeanSum plus(MeanSum other) const { return {sum + other.sum, reduced + other.reduced}; }
  DEVICE MeanSum plus(float64 x) const { return {sum + x, fma(x, 0x1p-64, reduced)}; }
  DEVICE float64 over(int64 count) const {
    if (isfinite(sum)) return sum / float64(count);
    return isfinite(reduced) ? copysign(lesser(fabs(reduced) / float64(count) * 0x1p64, DBL_MAX), reduced) : reduced;
  }
};

template <class T> struct Mean : OneByOne<Mean<T>, T, MeanSum<T>> {
  using State = MeanSum<T>;

  static DEVICE State identity() { return {}; }
  static DEVICE State combine(State a, State b) { return a.plus(b); }
  static DEVICE State take(State s, float64 x) { return s.plus(x); }
  static DEVICE T finish(const Reduction& p, State s) { return convert<T>(s.over(p.laneLen)); }
};

template <class T> struct CountedSum {
  MeanSum<T> sum;
  int64 count;
};

template <class T> struct MeanOfNumbers : OneByOne<MeanOfNumbers<T>, T, CountedSum<T>> {
  using State = CountedSum<T>;

  static DEVICE State identity() { return {}; }
  static DEVICE State combine(State a, State b) { return {a.sum.plus(b.sum), a.count + b.count}; }
  static DEVICE State take(State s, Computed<T> x) { return {s.sum.plus(isNaN(x) ? 0 : x), s.count + !isNaN(x)}; }
  static DEVICE T finish(const Reduction&, State s) { return convert<T>(s.sum.over(s.count)); }
};

template <class T> struct LogSumExp : SumOfExponentials<T> {
  using Result = T;
  static DEVICE T finish(const Reduction&, Exponentials<float64> s) { return convert<T>(s.largest + log1p(Computed<T>(s.rest))); }
};

// Search finds the first of the most extreme elements. A lane is one row.
template <class Op, class T> struct Search : FoldRule<Search<Op, T>, T> {
  using State = Found<Computed<T>>;
  using Result = int64;

  static DEVICE State identity() { return {0, -1}; }
  static DEVICE Result finish(const Reduction&, State s) { return s.position; }

  static DEVICE State combine(State a, State b) {
    if (a.position < 0 || b.position < 0) return a.position < 0 ? b : a;
    if (a.position < b.position) return Op::reaches(a.value, b.value) ? a : b;
    return Op::reaches(b.value, a.value) ? b : a;
  }

  template <int n, int width> static DEVICE State add(const Reduction& p, State s, const Computed<T> (&x)[n], const Batch<T, n, width>& batch) {
    auto isAbsent = [&](Computed<T> value) { return p.skipNaN && isNaN(value); };
    auto best = x[0];
    int top = 0;
    UNROLL for (int j = 1; j < n; j++) {
      if (isAbsent(best) || !(isAbsent(x[j]) || Op::reaches(best, x[j]))) best = x[j], top = j;
    }
    return isAbsent(best) ? s : combine(s, {best, batch.columnOf(top)});
  }
};

// The units of a mask are up to 64 bits of a row.
struct CountMarks : Total<Sum, int64> {
  template <bool lone> static DEVICE int64 foldShare(const Share<lone>& share, int64 count) {
    const Reduction& p = share.p;
    NO_UNROLL for (int64 unit = share.firstUnit(), end = share.endUnit(); unit < end; unit += share.threads) {
      int64 word = unit, row = share.locate(word), column = 64 * word;
      count += __popcll(loadBits(p.src, share.origin[0] + row + column * p.stride, p.stride, int(lesser<int64>(64, p.rowLen - column))));
    }
    return count;
  }
};

template <class Rule> DEVICE void reduce(const Reduction& p) {
  declareState<typename Rule::State>(p.stateBytes);
  eachShare(p, [&](const auto& share) {
    auto s = foldChunk<Rule>(share);
    if (share.endsLane() && share.leads()) static_cast<typename Rule::Result*>(p.dst)[share.origin[1]] = Rule::finish(p, s);
  });
}

}  // namespace

#define REDUCE(name, Rule, Op, T) KERNEL(name##_##T, Reduction) { reduce<Rule<Op, T>>(p); }
#define REDUCE_BY(name, Rule, T) KERNEL(name##_##T, Reduction) { reduce<Rule<T>>(p); }

EACH_ELEMENT(REDUCE, sum, Total, Sum)
EACH_INT(REDUCE, prod, Total, Multiply)
EACH_FLOAT(REDUCE_BY, prod, Product)
EACH_ELEMENT(REDUCE, max, Best, Maximum)
EACH_ELEMENT(REDUCE, min, Best, Minimum)
EACH_ELEMENT(REDUCE, arg_max, Search, Maximum)
EACH_ELEMENT(REDUCE, arg_min, Search, Minimum)
EACH_FLOAT(REDUCE, nan_max, Best, SkippingNaN<Maximum>)
EACH_FLOAT(REDUCE, nan_min, Best, SkippingNaN<Minimum>)
EACH_FLOAT(REDUCE_BY, nan_sum, SumOfNumbers)
EACH_FLOAT(REDUCE_BY, mean, Mean)
EACH_FLOAT(REDUCE_BY, nan_mean, MeanOfNumbers)
EACH_FLOAT(REDUCE_BY, log_sum_exp, LogSumExp)
KERNEL(sum_bool, Reduction) { reduce<CountMarks>(p); }
