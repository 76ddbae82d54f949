// Statistics by key, with no float atomics. Once the keys are sorted, a group is a range of
// steps. A tree summarises the steps, and each group merges the nodes that lie wholly within it.
#include "prelude.cuh"

#include "any_kind.cuh"
#include "memory.cuh"
#include "sort_keys.cuh"

constexpr int fanInBits = 4, fanIn = 1 << fanInBits;

// The arrays are row-major, of shape [outer, steps or groups, inner].
struct Grouping {
  AnyArray dst, src, skip;  // skip's data may be null
  AnyArray keys;            // sorted
  const int64* positions;   // of those
  const int64* starts;      // of each group among those, and then the number of steps
  void* nodes;              // level after level from the first, each with the lanes side by side
  int64 stateBytes, steps, groups, level, count, skipsNaN;
  uint64 nothing;  // the bits of a Wide
  float64 lostDegrees;
  int64 takesRoot;
  Divisor lanes, inner;
};

namespace {

// A summary is made of one element or of none, merges with a later one, and gives a result if it is known.
template <class T> struct Sum {
  using Wide = T;
  Wrapping<T> sum = 0;

  DEVICE static Sum of(T x) { return {Wrapping<T>(x)}; }
  DEVICE void merge(Sum later) { sum += later.sum; }
  DEVICE bool isKnown(const Grouping&) const { return true; }
  DEVICE T result(const Grouping&) const { return sum; }
};

enum Pick { largest, smallest, first, last };

template <class T, Pick pick> struct Picked {
  using Wide = T;
  T element = 0;
  int64 isPresent = false;

  DEVICE static Picked of(T x) { return {x, true}; }
  DEVICE void merge(Picked later) {
    // NaN has the last key in both directions, and -0 is below +0.
    bool wins = pick == last || (pick != first && keyOf(later.element, pick == smallest, false) > keyOf(element, pick == smallest, false));
    if (later.isPresent && (wins || !isPresent)) *this = later;
  }
  DEVICE bool isKnown(const Grouping&) const { return isPresent; }
  DEVICE T result(const Grouping&) const { return element; }
};

// A Mean is held between the extremes, so that of equal values is exact. Scaled serves where the sum overflows.
struct Mean {
  using Wide = float64;
  float64 count = 0, sum = 0, scaled = 0, least = INFINITY, most = -INFINITY;

  DEVICE static Mean of(float64 x) { return {1, x, x * 0x1p-40, x, x}; }
  DEVICE void merge(Mean later) {
    *this = {count + later.count, sum + later.sum, scaled + later.scaled, lesser(least, later.least), greater(most, later.most)};
  }
  DEVICE bool isKnown(const Grouping&) const { return count > 0; }
  DEVICE float64 result(const Grouping&) const { return greater(least, lesser(most, isfinite(sum) ? sum / count : scaled / count * 0x1p40)); }
};

// A Spread has its mean as an offset from one of its elements, and merges by Chan's formula.
struct Spread {
  using Wide = float64;
  float64 count = 0, origin = 0, offset = 0, squares = 0;

  DEVICE static Spread of(float64 x) { return {1, x, 0, x - x}; }
  DEVICE void merge(Spread later) {
    if (later.count == 0) return;
    float64 n = count + later.count, gap = later.origin - origin + (later.offset - offset), step = gap * (later.count / n);
    *this = count == 0 ? later : Spread{n, origin, offset + step, squares + later.squares + count * gap * step};
  }
  DEVICE bool isKnown(const Grouping& p) const { return count > p.lostDegrees; }
  DEVICE float64 result(const Grouping& p) const {
    float64 variance = squares / (count - p.lostDegrees);
    return p.takesRoot ? sqrt(variance) : variance;
  }
};

// A Lane is a thread's way to the tree of one. Level 0 is the elements.
template <class S> struct Lane {
  const Grouping& p;
  int64 number;

  DEVICE int64 offset(int64 position, int64 length) const {
    int64 outer = p.inner.quotient(number);
    return number + (outer * (length - 1) + position) * p.inner.value;
  }

  DEVICE S* nodesOf(int level) const {
    int64 before = 0;
    for (int below = 1; below < level; below++) before += p.steps >> fanInBits * below;
    return static_cast<S*>(p.nodes) + before * p.lanes.value + number;
  }

  DEVICE S mergedElements(int64 lo, int64 hi) const {
    S all;
    const int64 first = offset(0, p.steps);
    const bool mayBeAbsent = p.skipsNaN || p.skip.data;
    NO_UNROLL for (const int64* position = p.positions + lo; position < p.positions + hi; position++) {
      int64 k = first + __ldg(position) * p.inner.value;
      auto x = p.src.load<typename S::Wide>(k);
      if (mayBeAbsent && (seldom(), (p.skipsNaN && isNaN(x)) || (p.skip.data && p.skip.load<int64>(k)))) continue;
      all.merge(S::of(x));
    }
    return all;
  }

  DEVICE S merged(int level, int64 lo, int64 hi) const {
    if (level == 0) return mergedElements(lo, hi);
    S all;
    const S* nodes = nodesOf(level);
    NO_UNROLL for (int64 i = lo; i < hi; i++) all.merge(nodes[i * p.lanes.value]);
    return all;
  }

  // ofSteps goes up the tree from both ends.
  DEVICE S ofSteps(int64 lo, int64 hi) const {
    S left, right;
    NO_UNROLL for (int level = 0; lo < hi; level++) {
      int64 from = lesser(hi, lo + (-lo & (fanIn - 1))), to = greater(from, hi & -fanIn);
      left.merge(merged(level, lo, from));
      S end = merged(level, to, hi);
      end.merge(right);
      right = end, lo = from >> fanInBits, hi = to >> fanInBits;
    }
    left.merge(right);
    return left;
  }
};

// fold builds a level of the tree or, for level 0, gives the results.
template <class S> DEVICE void fold(const Grouping& p) {
  declareState<S>(p.stateBytes);
  eachIndex(p.count, [&](int64 k) {
    int64 i = p.lanes.quotient(k);
    Lane<S> lane{p, k - i * p.lanes.value};
    if (p.level > 0) {
      // Nobody asks for a node that has steps of two groups.
      int bits = fanInBits * p.level;
      if (p.keys.load<int64>(i << bits) != p.keys.load<int64>((i + 1 << bits) - 1)) return;
      lane.nodesOf(p.level)[i * p.lanes.value] = lane.merged(p.level - 1, i * fanIn, (i + 1) * fanIn);
      return;
    }
    S all = lane.ofSteps(__ldg(p.starts + i), __ldg(p.starts + i + 1));
    p.dst.store(lane.offset(i, p.groups), all.isKnown(p) ? all.result(p) : fromBits<typename S::Wide>(p.nothing));
  });
}

}  // namespace

struct Starts {
  int64* starts;
  AnyArray keys;  // sorted
  int64 steps, count;
};

KERNEL(find_starts, Starts) {
  eachIndex(p.count, [&](int64 group) { p.starts[group] = firstFailing(0, p.steps, [&](int64 step) { return p.keys.load<int64>(step) < group; }); });
}

#define FOLD(name, ...) KERNEL(name, Grouping) { fold<__VA_ARGS__>(p); }
#define OF_BOTH(name, T)                                                             \
  FOLD(sum_##T, Sum<T>) FOLD(max_##T, Picked<T, largest>) FOLD(min_##T, Picked<T, smallest>) \
  FOLD(first_##T, Picked<T, first>) FOLD(last_##T, Picked<T, last>)

OF_BOTH(, float64)
OF_BOTH(, int64)
FOLD(mean_float64, Mean)
FOLD(spread_float64, Spread)
