// Rolling quantiles of windows that fit a tile.
//
// A block sorts a stretch of the copied series, and deals the sorted elements into buckets. For
// each bucket, a mask marks the places of the elements up to its end. So two counts tell how many
// of a window's elements are that small, and a search finds the bucket that has a given rank.
#include "prelude.cuh"

#include "bitonic.cuh"
#include "line.cuh"
#include "sort_keys.cuh"
#include "window_words.cuh"

// The copy is taken as one sequence, in which the lanes follow one another.
struct Selection {
  int64 behind, outputs;  // a tile has so many elements before its outputs
  Windows windows;
};

namespace {

constexpr int tileSteps = 1024, bucketSteps = 16, buckets = tileSteps / bucketSteps;

// A Marking is a mask of a tile's places. It has a word to spare, for the end.
struct Marking {
  static constexpr int words = tileSteps / 32 + 1;

  uint32 marks[words];
  uint16 earlier[words + 1];  // the marks in the words before; one more makes the size odd, so that threads do not collide

  // Each place is marked once, so adding serves.
  DEVICE void mark(int place) { atomicAdd(marks + place / 32, 1u << place % 32); }
  DEVICE int countBefore(uint32 place) const { return earlier[place / 32] + __popc(marks[place / 32] & ~(~0u << place % 32)); }
  DEVICE int count(int first, int end) const { return countBefore(end) - countBefore(first); }
};

struct SortedTile {
  enum { present = buckets, presentNaN, markings };

  uint64 keys[tileSteps];
  uint16 places[tileSteps];
  Marking marking[markings];

  // fill takes the elements from first on, of which those outside the copy are absent.
  DEVICE void fill(const Windows& p, int64 first) {
    const int thread = threadIdx.x;
    if (thread < markings) marking[thread] = {};
    __syncthreads();
    NO_UNROLL for (int place = thread; place < tileSteps; place += blockThreads) {
      const uint64 word = uint64(first + place) < uint64(p.lanes * p.positions) ? p.x[first + place] : vacant;
      keys[place] = keyOf(fromBits<float64>(word));
      const uint32 isPresent = __ballot_sync(wholeWarp, word != vacant), isMissing = __ballot_sync(wholeWarp, isNaN(fromBits<float64>(word)));
      if (place % 32 == 0) marking[present].marks[place / 32] = isPresent, marking[presentNaN].marks[place / 32] = isPresent & isMissing;
    }
    __syncthreads();
    Bitonic<Placed<uint64>, tileSteps>{keys, places}.sort(tileSteps);
    NO_UNROLL for (int rank = thread; rank < tileSteps; rank += blockThreads) marking[rank / bucketSteps].mark(places[rank]);
    __syncthreads();
    if (thread < Marking::words) {
      NO_UNROLL for (int b = 1; b < buckets; b++) marking[b].marks[thread] |= marking[b - 1].marks[thread];
    }
    __syncthreads();
    if (thread < markings) {
      Marking& m = marking[thread];
      NO_UNROLL for (int i = 1; i < Marking::words; i++) m.earlier[i] = m.earlier[i - 1] + __popc(m.marks[i - 1]);
    }
    __syncthreads();
  }

  // ranked returns the number of the given rank among places first to end.
  DEVICE float64 ranked(int first, int end, int rank) const {
    int bucket = 0, passed = 0;
    UNROLL for (int leap = buckets / 2; leap > 0; leap /= 2) {
      const int smaller = marking[bucket + leap - 1].count(first, end);
      if (smaller <= rank) bucket += leap, passed = smaller;
    }
    int found = bucket * bucketSteps;
    UNROLL for (int i = 0; i < bucketSteps - 1; i++) {
      passed += uint32(places[bucket * bucketSteps + i] - first) < uint32(end - first);
      found += passed <= rank;
    }
    return elementOf<float64>(keys[found], false);
  }

  DEVICE float64 quantile(const Windows& p, int first, int end) const {
    const float64 n = marking[present].count(first, end);
    if (n == 0 || n < p.minCount || marking[presentNaN].count(first, end) > 0) return NAN;
    return quantileOf(p.fraction, n, [&](int64 rank) { return ranked(first, end, int(rank)); });
  }
};

}  // namespace

KERNEL(select_quantiles, Selection) {
  __shared__ SortedTile tile;
  const Windows& w = p.windows;
  const int64 start = blockIdx.x * p.outputs, first = start - p.behind;
  tile.fill(w, first);
  NO_UNROLL for (int64 k = start + threadIdx.x; k < lesser(start + p.outputs, w.lanes * w.positions); k += blockThreads) {
    const int64 lane = k / w.positions, own = k - lane * w.positions, laneStart = k - own - first;
    if (own < w.inherited) continue;
    const Bounds bounds(w, lane, own);
    setOutput<true>(w, lane, own, toBits(tile.quantile(w, int(laneStart + bounds.first), int(laneStart + bounds.end))));
  }
}
