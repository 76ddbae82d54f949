// Counts of keys and of bins, and the ends of runs. The arrays are row-major.
#include "prelude.cuh"

#include "memory.cuh"
#include "sort_keys.cuh"

struct Counting {
  uint64* counts;
  const void* src;
  const float64* edges;
  int64 elements, bins;
};

namespace {

// count adds each element to its bin, unless that is -1. With few bins a block keeps
// counts of its own, since all would otherwise wait for the same addresses.
template <class T, class F> DEVICE void count(const Counting& p, F binOf) {
  constexpr int fewBins = 4096;
  __shared__ uint32 own[fewBins];
  int ownBins = p.bins <= fewBins ? p.bins : 0;
  NO_UNROLL for (int bin = threadIdx.x; bin < ownBins; bin += blockThreads) own[bin] = 0;
  __syncthreads();
  eachPackOfRow<packWidth<T>>(static_cast<const T*>(p.src), p.elements, [&](auto pack, int64, int count) {
    UNROLL for (int i = 0; i < packWidth<T>; i++) {
      int64 bin = i < count ? binOf(pack.at[i]) : -1;
      if (uint64(bin) < ownBins) atomicAdd(own + bin, 1u);
      else if (bin >= 0) atomicAdd(p.counts + bin, 1ull);
    }
  });
  __syncthreads();
  NO_UNROLL for (int bin = threadIdx.x; bin < ownBins; bin += blockThreads) {
    if (own[bin]) atomicAdd(p.counts + bin, uint64(own[bin]));
  }
}

DEVICE bool isAtLeast(float64 x, float64 edge) { return x >= edge; }
DEVICE bool isAtMost(float64 x, float64 edge) { return x <= edge; }
// Conversion saturates, which is right on one side.
DEVICE bool isAtLeast(int64 x, float64 edge) { return edge < 0x1p63 && x >= convert<int64>(ceil(edge)); }
DEVICE bool isAtMost(int64 x, float64 edge) { return edge >= -0x1p63 && x <= convert<int64>(floor(edge)); }

// countBins first tries the bin that an element would have if the edges were evenly spaced.
template <class T> DEVICE void countBins(const Counting& p) {
  const float64 start = __ldg(p.edges), end = __ldg(p.edges + p.bins), scale = p.bins / (end - start);
  const uint32 lastGuess = lesser<int64>(p.bins - 1, highest<int32>());
  count<T>(p, [&](T element) -> int64 {
    typename Choice<isInt<T>, int64, float64>::Type x = widen(element);
    auto reaches = [&](int64 edge) { return isAtLeast(x, __ldg(p.edges + edge)); };
    if (!isAtLeast(x, start) || !isAtMost(x, end)) return -1;
    int64 guess = min(lastGuess, uint32(__double2int_rz((x - start) * scale)));
    if (reaches(guess) & !reaches(guess + 1)) return guess;
    return firstFailing(0, p.bins, reaches) - 1;
  });
}

}  // namespace

#define KEYS(name, T) KERNEL(name##_##T, Counting) { count<T>(p, [](T key) { return key; }); }
#define BINS(name, T) KERNEL(name##_##T, Counting) { countBins<T>(p); }
EACH_INT(KEYS, count_keys)
EACH_ELEMENT(BINS, count_bins)

struct EdgeCheck {
  uint64* firstBad;
  const float64* edges;
  int64 bins;
};

KERNEL(check_edges, EdgeCheck) {
  eachIndex(p.bins, [&](int64 bin) {
    if (!(p.edges[bin] <= p.edges[bin + 1])) atomicMin(p.firstBad, uint64(bin + 1));
  });
}

struct Boundaries {
  uint32* marks;
  const void* keys;
  int64 elements, neighbour;  // how far away that is
  int64 lonePosition;         // has none
  Divisor inner, steps;
};

template <class T> DEVICE void markBoundaries(const Boundaries& p) {
  auto keys = static_cast<const T*>(p.keys);
  eachIndex((p.elements + 63) & -64, [&](int64 k) {
    int64 step = p.inner.quotient(k), position = step - p.steps.quotient(step) * p.steps.value;
    uint32 word = __ballot_sync(wholeWarp, k < p.elements && (position == p.lonePosition || keyOf(keys[k]) != keyOf(keys[k + p.neighbour])));
    if (k % warpThreads == 0) p.marks[k / warpThreads] = word;
  });
}

#define BOUNDARIES(name, T) KERNEL(name##_##T, Boundaries) { markBoundaries<T>(p); }
EACH_ELEMENT(BOUNDARIES, boundaries)
