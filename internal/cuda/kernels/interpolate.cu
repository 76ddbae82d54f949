// Filling gaps with lines. A survey copies the elements and marks the present ones, a word for each
// chunk of a lane. Two scans of the chunks find what is present around each, and its gaps are then filled.
#include "prelude.cuh"

#include "line.cuh"
#include "memory.cuh"

// The arrays are row-major tables of positions by lanes. Along a column, several lanes may follow one another.
struct Interpolation {
  void* dst;
  const void* src;
  const uint32* skips;     // or null
  const uint32* restarts;  // likewise
  const int64* times;      // null for positions
  int64 timeStride;
  int64 positions, limit, reverse;
  Divisor columns, steps;

  // For each chunk. The survey leaves its last and first present positions, and the scans the nearest ones outside it.
  uint32* present;
  int64 *before, *after;
  // Likewise its restarts, if there are any, and their number, which a scan turns into that of all earlier ones.
  uint32* cuts;
  int64* earlierCuts;
  int64 chunks;

  // distance subtracts as integers, so that large times lose no digits.
  DEVICE float64 distance(int64 a, int64 b) const {
    int64 low = lesser(a, b), high = greater(a, b);
    return float64(times ? uint64(times[high * timeStride]) - uint64(times[low * timeStride]) : high - low);
  }
};

namespace {

constexpr int chunkSteps = warpThreads;

struct Chunk {
  int64 first, column;  // first is a position

  DEVICE Chunk(const Interpolation& p, int64 k) {
    int64 row = p.columns.quotient(k);
    first = row * chunkSteps, column = k - row * p.columns.value;
  }

  DEVICE int64 offsetOf(const Interpolation& p, int64 position) const { return position * p.columns.value + column; }

  // cutsBetween counts the restarts that part two positions of the column. Each cuts before its own, in the order of travel.
  DEVICE int64 cutsBetween(const Interpolation& p, int64 from, int64 to) const {
    auto before = [&](int64 position) {
      const int64 k = offsetOf(p, uint64(position) / chunkSteps);
      return p.earlierCuts[k] + __popc(p.cuts[k] & (((p.reverse ? 1u : 2u) << (position & (chunkSteps - 1))) - 1));
    };
    return before(to) - before(from);
  }
};

// In one column, a warp reads its chunks together, one at each turn.
template <class T> DEVICE void survey(const Interpolation& p) {
  constexpr int batch = 8;
  const bool isAlong = p.columns.value == 1;
  const int thread = threadIdx.x % warpThreads;
  const int64 hop = isAlong ? chunkSteps : p.columns.value, elements = p.positions * p.columns.value;
  eachIndex((p.chunks + warpThreads - 1) & -warpThreads, [&](int64 k) {
    const Chunk chunk(p, k);
    int64 at = isAlong ? (k - thread) * chunkSteps + thread : chunk.offsetOf(p, chunk.first);
    uint32 present = 0;
    NO_UNROLL for (int turn = 0; turn < chunkSteps; turn += batch) {
      T x[batch];
      UNROLL for (int j = 0; j < batch; j++) x[j] = at + j * hop < elements ? static_cast<const T*>(p.src)[at + j * hop] : convert<T>(NAN);
      UNROLL for (int j = 0; j < batch; j++, at += hop) {
        const bool isPresent = !isNaN(widen(x[j])) && !(p.skips && p.skips[at >> 5] >> (at & 31) & 1);
        if (at < elements) static_cast<T*>(p.dst)[at] = x[j];
        const uint32 marks = __ballot_sync(wholeWarp, isPresent);
        if (isAlong) present = thread == turn + j ? marks : present;
        else present |= uint32(isPresent) << (turn + j);
      }
    }
    if (k >= p.chunks) return;
    p.present[k] = present;
    if (p.restarts) {
      const int steps = int(lesser<int64>(chunkSteps, p.positions - chunk.first));
      p.earlierCuts[k] = __popc(p.cuts[k] = uint32(loadBits(p.restarts, chunk.offsetOf(p, chunk.first), p.columns.value, steps)));
    }
    p.before[k] = present ? chunk.first + (chunkSteps - 1 - __clz(present)) : -1;
    p.after[k] = present ? chunk.first + (__ffs(present) - 1) : p.positions;
  });
}

// fillGap writes the positions from first to end, which lie between the present ones at from and to.
template <class T> DEVICE void fillGap(const Interpolation& p, const Chunk& chunk, int64 first, int64 end, int64 from, int64 to) {
  auto src = static_cast<const T*>(p.src);
  const int64 laneStart = p.steps.quotient(first) * p.steps.value;
  bool isJoined = from >= laneStart && to < laneStart + p.steps.value && to - from - 1 <= p.limit;
  if (isJoined && p.restarts) isJoined = chunk.cutsBetween(p, from, to) == 0;
  const int64 start = p.reverse ? to : from, stop = p.reverse ? from : to;
  T a = convert<T>(NAN), b = a;
  float64 span = 0;
  if (isJoined) a = src[chunk.offsetOf(p, start)], b = src[chunk.offsetOf(p, stop)], span = p.distance(from - laneStart, to - laneStart);
  NO_UNROLL for (int64 i = first; i < end; i++) {
    static_cast<T*>(p.dst)[chunk.offsetOf(p, i)] = span == 0 ? a : convert<T>(between(widen(a), widen(b), p.distance(start - laneStart, i - laneStart) / span));
  }
}

template <class T> DEVICE void fill(const Interpolation& p) {
  eachIndex(p.chunks, [&](int64 k) {
    const Chunk chunk(p, k);
    const int steps = int(lesser<int64>(chunkSteps, p.positions - chunk.first));
    const uint32 present = p.present[k];
    NO_UNROLL for (uint32 gaps = ~present & ~0u >> (chunkSteps - steps); gaps; gaps &= gaps + (gaps & -gaps)) {
      const int first = __ffs(gaps) - 1, end = present >> first ? first + __ffs(present >> first) - 1 : steps;
      fillGap<T>(p, chunk, chunk.first + first, chunk.first + end, first > 0 ? chunk.first + first - 1 : p.before[k], end < steps ? chunk.first + end : p.after[k]);
    }
  });
}

}  // namespace

// Falls has a list of times, and a bit for each but the last.
struct Falls {
  uint32* marks;
  const int64* times;
  int64 stride, count;  // of the bits
};

// mark_falls marks the times whose next is less. It reads each once, and clears the spare bits.
KERNEL(mark_falls, Falls) {
  const int thread = threadIdx.x % warpThreads;
  eachIndex((p.count + 63) & -64, [&](int64 k) {
    const int64 own = p.times[lesser(k, p.count) * p.stride];
    int64 next = shuffled(own, thread + 1);
    if (thread == warpThreads - 1) next = p.times[lesser(k + 1, p.count) * p.stride];
    const uint32 marks = __ballot_sync(wholeWarp, next < own);
    if (thread == 0) p.marks[k / warpThreads] = marks;
  });
}

#define INTERPOLATE(name, T) KERNEL(name##_##T, Interpolation) { name<T>(p); }

EACH_FLOAT(INTERPOLATE, survey)
EACH_FLOAT(INTERPOLATE, fill)
