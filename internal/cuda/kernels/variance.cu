// Variances and standard deviations, in one pass.
#define LAUNCH_BOUNDS BLOCK_THREADS, 3
#include "prelude.cuh"

#include "fold.cuh"

struct Estimation {
  int64 degreesLost, takesRoot;
  Reduction reduction;
};

namespace {

// A Spread has the sums of deviations from an origin, and of their squares. The origin
// starts as an element, so that equal ones give exactly 0, and then follows the mean.
struct alignas(packBytes) Spread {
  float64 count, origin, sum, squares;

  DEVICE Spread about(float64 other) const {
    float64 shift = other - origin, moved = fma(-count, shift, sum);
    return {count, other, moved, fma(-shift, sum + moved, squares)};
  }

  // Any origin near the mean will do, which spares a division in float64.
  DEVICE Spread centered() const { return about(fma(sum, float64(__fdividef(1, greater(float32(count), 1.0f))), origin)); }

  // plus takes the origin of the side with more elements, which is nearer the mean of both.
  DEVICE Spread plus(Spread other) const {
    Spread more = count < other.count ? other : *this, fewer = count < other.count ? *this : other;
    if (fewer.count == 0) return more;
    fewer = fewer.about(more.origin);
    return {count + other.count, more.origin, more.sum + fewer.sum, more.squares + fewer.squares};
  }

  template <bool skipsNaN, class F, int n> DEVICE Spread with(const F (&x)[n]) const {
    Spread s = *this;
    if (s.count == 0) {
      F first = x[0];
      UNROLL for (int j = 1; skipsNaN && j < n; j++) first = isNaN(first) ? x[j] : first;
      s = {0, first, 0, 0};
    }
    int present = n;
    UNROLL for (F value : x) {
      float64 deviation = value - s.origin;
      if (skipsNaN && isNaN(value)) deviation = 0, present--;
      s.sum += deviation, s.squares = fma(deviation, deviation, s.squares);
    }
    s.count += present;
    return s;
  }

  // Too few elements give 0/0.
  DEVICE float64 result(const Estimation& p) const {
    float64 scatter = fma(-sum, sum / count, squares), variance = (scatter < 0 ? 0 : scatter) / (count - float64(p.degreesLost));
    return p.takesRoot ? sqrt(variance) : variance;
  }
};

template <class T> struct Variance : FoldRule<Variance<T>, T> {
  using State = Spread;

  static DEVICE State identity() { return {}; }
  static DEVICE State combine(State a, State b) { return a.plus(b); }
  static DEVICE float64 finish(const Estimation& p, State s) { return s.result(p); }

  template <int n, int width> static DEVICE State add(const Reduction& p, State s, const float32 (&x)[n], const Batch<T, n, width>&) {
    return p.skipNaN ? s.with<true>(x) : s.with<false>(x);
  }
};

// Only float64 needs its origin moved, having no digits to spare, and only its squares can
// overflow. From the first huge element on, its state is of elements that are shrunk.
template <> struct Variance<float64> : FoldRule<Variance<float64>, float64> {
  static constexpr float64 huge = 0x1p480, shrinking = 0x1p-550, growth = 0x1p550;

  struct State {
    Spread spread;
    int64 isShrunk;

    DEVICE State shrunkIf(bool wanted) const {
      if (!wanted || isShrunk) return *this;
      return {{spread.count, spread.origin * shrinking, spread.sum * shrinking, spread.squares * shrinking * shrinking}, true};
    }
  };

  static DEVICE State identity() { return {}; }

  static DEVICE State combine(State a, State b) {
    return {a.shrunkIf(b.isShrunk).spread.plus(b.shrunkIf(a.isShrunk).spread).centered(), a.isShrunk | b.isShrunk};
  }

  static DEVICE float64 finish(const Estimation& p, State s) {
    float64 result = s.spread.result(p);
    return !s.isShrunk ? result : p.takesRoot ? result * growth : result * growth * growth;
  }

  template <int n, int width> static DEVICE State add(const Reduction& p, State s, const float64 (&x)[n], const Batch<float64, n, width>&) {
    float64 largest = 0, scaled[n];
    UNROLL for (float64 value : x) largest = max(largest, fabs(value));
    s = s.shrunkIf(largest > huge);
    UNROLL for (int j = 0; j < n; j++) scaled[j] = x[j] * (s.isShrunk ? shrinking : 1);
    return {(p.skipNaN ? s.spread.with<true>(scaled) : s.spread.with<false>(scaled)).centered(), s.isShrunk};
  }
};

template <class T> DEVICE void variance(const Estimation& p) {
  using Rule = Variance<T>;
  declareState<typename Rule::State>(p.reduction.stateBytes);
  eachShare(p.reduction, [&](const auto& share) {
    auto s = foldChunk<Rule>(share);
    if (share.endsLane() && share.leads()) static_cast<T*>(p.reduction.dst)[share.origin[1]] = convert<T>(Rule::finish(p, s));
  });
}

}  // namespace

#define VARIANCE(name, T) KERNEL(name##_##T, Estimation) { variance<T>(p); }

EACH_FLOAT(VARIANCE, variance)
