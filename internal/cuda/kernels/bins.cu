// Counts of keys and of bins, and the ends of runs. The arrays are row-major.
#include "prelude.cuh"

#include "any_kind.cuh"
#include "memory.cuh"
#include "sort_keys.cuh"

struct Counting {
  uint64* counts;
  AnyArray src;
  const float64* edges;
  int64 elements, bins;
};

namespace {

// count adds each element to its bin, unless that is -1. With few bins a block keeps
// counts of its own, since all would otherwise wait for the same addresses.
template <class F> DEVICE void count(const Counting& p, F binOf) {
  constexpr int fewBins = 4096;
  __shared__ uint32 own[fewBins];
  int ownBins = p.bins <= fewBins ? p.bins : 0;
  NO_UNROLL for (int bin = threadIdx.x; bin < ownBins; bin += blockThreads) own[bin] = 0;
  __syncthreads();
  eachIndex(p.elements, [&](int64 k) {
    int64 bin = binOf(k);
    if (bin >= ownBins) atomicAdd(p.counts + bin, 1ull);
    else if (bin >= 0) atomicAdd(own + bin, 1u);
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

template <class Wide> DEVICE void countBins(const Counting& p) {
  count(p, [&, end = __ldg(p.edges + p.bins)](int64 k) {
    Wide x = p.src.load<Wide>(k);
    return isAtMost(x, end) ? firstFailing(0, p.bins, [&](int64 i) { return isAtLeast(x, __ldg(p.edges + i)); }) - 1 : -1;
  });
}

}  // namespace

KERNEL(count_keys, Counting) { count(p, [&](int64 k) { return p.src.load<int64>(k); }); }
KERNEL(count_bins_float64, Counting) { countBins<float64>(p); }
KERNEL(count_bins_int64, Counting) { countBins<int64>(p); }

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
