// Reductions. A block folds a chunk of a few lanes: each thread its share of
// the packs, then the threads in a tree. Where a lane has several chunks, a
// second launch folds their states. No order depends on timing.
#include "prelude.cuh"

#include "memory.cuh"
#include "operators.cuh"

struct Reduction {
  void* dst;
  const void* src;  // elements, or states if merges is set
  void* states;     // where the chunks' states go, or null for one chunk
  int64 merges;
  int64 skipNaN;

  int64 lanes;
  int64 blockLanes;  // a power of two
  int64 across;      // whether neighbouring threads take neighbouring lanes
  int64 chunks, chunkPacks;

  // A lane is rows cut into packs.
  int64 packs, rowLen, stride;
  Divisor rowPacks;
  int64 rowLoops;  // the nest's first loops are over rows, the rest over lanes
  Nest nest;       // the operands are src and dst
};

namespace {

// A rule has a State with an identity and a commutative combine, folds a pack
// of elements into it, and finishes it as a Result.
template <class Op, class T, class S> struct Fold {
  using State = S;
  using Result = T;
  static constexpr int width = packWidth<T>;

  static DEVICE State identity() { return Op::template identity<State>(); }
  static DEVICE State combine(State a, State b) { return Op::apply(a, b); }
  static DEVICE Result finish(State s) { return convert<T>(s); }

  static DEVICE State add(const Reduction& p, State s, int64 at, int64, int count) {
    auto pack = loadPack<width>(static_cast<const T*>(p.src) + at, p.stride, count);
    UNROLL for (int j = 0; j < width; j++) {
      if (j < count) s = combine(s, widen(pack.at[j]));
    }
    return s;
  }
};

template <class Op, class T> using Total = Fold<Op, T, Accumulated<T>>;
template <class Op, class T> using Best = Fold<Op, T, Computed<T>>;

// Search finds the first of the most extreme elements. A lane is one row.
template <class Op, class T> struct Search {
  using State = Found<Computed<T>>;
  using Result = int64;
  static constexpr int width = packWidth<T>;

  static DEVICE State identity() { return {0, -1}; }
  static DEVICE Result finish(State s) { return s.position; }

  static DEVICE State combine(State a, State b) {
    if (a.position < 0 || b.position < 0) return a.position < 0 ? b : a;
    if (a.position < b.position) return Op::reaches(a.value, b.value) ? a : b;
    return Op::reaches(b.value, a.value) ? b : a;
  }

  // A thread meets its elements in the order of their positions.
  static DEVICE State add(const Reduction& p, State s, int64 at, int64 column, int count) {
    auto pack = loadPack<width>(static_cast<const T*>(p.src) + at, p.stride, count);
    UNROLL for (int j = 0; j < width; j++) {
      auto x = widen(pack.at[j]);
      bool present = j < count && !(p.skipNaN && isNaN(x));
      if (present && (s.position < 0 || !Op::reaches(s.value, x))) s = {x, column + j};
    }
    return s;
  }
};

struct CountMarks : Total<Add, int64> {
  static constexpr int width = 64;

  static DEVICE State add(const Reduction& p, State s, int64 at, int64, int count) {
    return s + __popcll(loadBits(p.src, at, p.stride, count));
  }
};

template <class Rule>
DEVICE typename Rule::State addPack(const Reduction& p, typename Rule::State s, int64 origin, int64 pack) {
  int64 row = p.rowLoops ? p.rowPacks.quotient(pack) : 0, column = (pack - row * p.rowPacks.value) * Rule::width;
  int64 at[1] = {origin + column * p.stride};
  p.nest.move(at, row, 0, int(p.rowLoops));
  return Rule::add(p, s, at[0], column, int(lesser<int64>(Rule::width, p.rowLen - column)));
}

template <class Rule> DEVICE void reduce(const Reduction& p) {
  using State = typename Rule::State;
  __shared__ State shares[blockThreads];

  int thread = threadIdx.x, blockLanes = int(p.blockLanes), laneThreads = blockThreads / blockLanes;
  int share = p.across ? thread / blockLanes : thread % laneThreads;
  uint32 groups = gridDim.x / uint32(p.chunks), chunk = blockIdx.x / groups;
  int64 lane = int64(blockIdx.x % groups) * blockLanes + (p.across ? thread % blockLanes : thread / laneThreads);

  State s = Rule::identity();
  int64 at[2] = {};
  if (lane < p.lanes) {
    p.nest.move(at, lane, int(p.rowLoops), int(p.nest.depth));
    int64 first = chunk * p.chunkPacks, end = lesser(first + p.chunkPacks, p.packs);
    NO_UNROLL for (int64 pack = first + share; pack < end; pack += laneThreads) {
      if (p.merges) s = Rule::combine(s, static_cast<const State*>(p.src)[lane * p.packs + pack]);
      else s = addPack<Rule>(p, s, at[0], pack);
    }
  }

  // Each round reads what the last one wrote, and writes where no thread of its own reads.
  int pitch = p.across ? blockLanes : 1;
  NO_UNROLL for (int half = laneThreads / 2; half > 0; half /= 2) {
    if (share >= half && share < 2 * half) shares[thread] = s;
    __syncthreads();
    if (share < half) s = Rule::combine(s, shares[thread + half * pitch]);
  }

  if (share != 0 || lane >= p.lanes) return;
  if (p.states) static_cast<State*>(p.states)[lane * p.chunks + chunk] = s;
  else static_cast<typename Rule::Result*>(p.dst)[at[1]] = Rule::finish(s);
}

}  // namespace

#define REDUCE(name, Rule, Op, T) KERNEL(name##_##T, Reduction) { reduce<Rule<Op, T>>(p); }

EACH_ELEMENT(REDUCE, sum, Total, Add)
EACH_ELEMENT(REDUCE, prod, Total, Multiply)
EACH_ELEMENT(REDUCE, max, Best, Maximum)
EACH_ELEMENT(REDUCE, min, Best, Minimum)
EACH_ELEMENT(REDUCE, arg_max, Search, Maximum)
EACH_ELEMENT(REDUCE, arg_min, Search, Minimum)
KERNEL(sum_bool, Reduction) { reduce<CountMarks>(p); }
