// Softmaxes and norms: fold a lane, then scale its elements by the result. A
// lane of one chunk takes one launch, in which each thread reads its share again.
#define LAUNCH_BOUNDS BLOCK_THREADS, 3
#include "prelude.cuh"

#include "moments.cuh"
#include "sum_of_exponentials.cuh"

// A List has an element for each position in a lane.
struct List {
  const void* data;  // null if it is left out
  int64 stride;
};

// A lane is one row. The fold is packed only if dst and the lists are too.
struct Normalization {
  const void* totals;  // the lanes' states, if earlier launches have folded them
  int64 dstStride;
  float64 eps;
  List weight, bias;
  Reduction fold;
};

namespace {

// Each rule here makes of a lane's state a scaling, which maps an element to its result.

// A lane whose largest element is infinite has no distribution.
DEVICE float64 restOrNaN(Exponentials<float64> s) { return s.rest + (s.largest - s.largest); }

template <class T> struct Softmax : SumOfExponentials<T> {
  static constexpr bool isAffine = false;

  struct Scaling {
    Computed<T> largest, factor;
    DEVICE Computed<T> operator()(Computed<T> x) const { return expBelow(x, largest) * factor; }
  };

  static DEVICE Scaling scaling(const Normalization&, Exponentials<float64> s) {
    return {Computed<T>(s.largest), Computed<T>(1 / (1 + restOrNaN(s)))};
  }
};

template <class T> struct LogSoftmax : SumOfExponentials<T> {
  static constexpr bool isAffine = false;

  struct Scaling {
    Computed<T> largest, excess;
    DEVICE Computed<T> operator()(Computed<T> x) const { return (x - largest) - excess; }
  };

  static DEVICE Scaling scaling(const Normalization&, Exponentials<float64> s) {
    return {Computed<T>(s.largest), log1p(Computed<T>(restOrNaN(s)))};
  }
};

template <class Moments, class T> struct Norm : FoldRule<Norm<Moments, T>, T> {
  using State = typename Choice<isSame<T, float64>, Rescaled<Moments>, Unscaled<Moments>>::Type;
  static constexpr bool isAffine = true;

  static DEVICE State identity() { return State::none(); }
  static DEVICE State combine(State a, State b) { return a.plus(b); }
  static DEVICE auto scaling(const Normalization& p, State s) { return s.standardizer(p.fold.laneLen, p.eps); }

  template <int n, int width> static DEVICE State add(const Reduction&, State s, const Computed<T> (&x)[n], const Batch<T, n, width>&) {
    return s.plus(State::of(x));
  }
};

template <class T> using RMSNorm = Norm<Squares, T>;
template <class T> using LayerNorm = Norm<Deviations, T>;

// join combines y with the batch's elements of a list, unless that is left out.
template <class Op, class T, int n, int width> DEVICE void join(float64 (&y)[n], const List& list, const Batch<T, n, width>& batch) {
  if (!list.data) return;
  auto x = batch.template load<true>(static_cast<const T*>(list.data), list.stride);
  UNROLL for (int j = 0; j < n; j++) y[j] = Op::apply(y[j], float64(x.at[j]));
}

template <class Rule, bool lone, class Scaling> DEVICE void scale(const Normalization& p, const Share<lone>& share, Scaling scaling) {
  using T = typename Rule::Element;
  share.template eachBatch<T>([&](auto batch) {
    constexpr int n = decltype(batch)::size;
    auto x = share.load(batch);
    decltype(scaling(0)) y[n];
    UNROLL for (int j = 0; j < n; j++) y[j] = scaling(x.at[j]);
    if constexpr (Rule::isAffine) {
      join<Multiply>(y, p.weight, batch);
      join<Add>(y, p.bias, batch);
    }
    Pack<T, n> results;
    UNROLL for (int j = 0; j < n; j++) results.at[j] = convert<T>(y[j]);
    batch.store(static_cast<T*>(p.fold.dst) + share.origin[1], p.dstStride, results);
  });
}

template <class Rule> DEVICE void normalize(const Normalization& p) {
  using State = typename Rule::State;
  __shared__ decltype(Rule::scaling(p, State())) scalings[blockThreads];
  declareState<State>(p.fold.stateBytes);
  eachShare(p.fold, [&](const auto& share) {
    State s = Rule::identity();
    if (!p.totals) s = foldChunk<Rule>(share);
    else if (share.leads()) s = static_cast<const State*>(p.totals)[share.lane];
    if (!share.endsLane()) return;

    if (share.turn == 0) scalings[threadIdx.x] = Rule::scaling(p, s);
    if (share.threads > 1) __syncthreads();
    scale<Rule>(p, share, scalings[share.leader()]);
  });
}

}  // namespace

#define NORMALIZE(name, Rule, T) KERNEL(name##_##T, Normalization) { normalize<Rule<T>>(p); }

EACH_FLOAT(NORMALIZE, softmax, Softmax)
EACH_FLOAT(NORMALIZE, log_softmax, LogSoftmax)
EACH_FLOAT(NORMALIZE, rms_norm, RMSNorm)
EACH_FLOAT(NORMALIZE, layer_norm, LayerNorm)
