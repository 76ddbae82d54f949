// Filling gaps with lines. A survey copies the elements, a chunk of a lane to a thread, and on the way fills the gaps that
// end within their chunks. Two scans of the chunks find what is present around each, and the gaps at its ends are then filled.
#define BLOCK_THREADS 64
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

// cutsBefore marks the steps of a chunk whose restarts part one from those before it. Each cuts before its own, in the order of travel.
DEVICE uint32 cutsBefore(const Interpolation& p, int step) { return ((p.reverse ? 1u : 2u) << step) - 1; }

struct Chunk {
  int64 first, column;  // first is a position

  DEVICE Chunk(const Interpolation& p, int64 k) {
    int64 row = p.columns.quotient(k);
    first = row * chunkSteps, column = k - row * p.columns.value;
  }

  DEVICE int64 offsetOf(const Interpolation& p, int64 position) const { return position * p.columns.value + column; }

  // These return the position of the first and the last of some marks or, without any, another.
  DEVICE int64 firstOf(uint32 marks, int64 otherwise) const { return marks ? first + (__ffs(marks) - 1) : otherwise; }
  DEVICE int64 lastOf(uint32 marks, int64 otherwise) const { return marks ? first + (chunkSteps - 1 - __clz(marks)) : otherwise; }

  // cutsBetween counts the restarts that part two positions of the column.
  DEVICE int64 cutsBetween(const Interpolation& p, int64 from, int64 to) const {
    auto before = [&](int64 position) {
      const int64 k = offsetOf(p, uint64(position) / chunkSteps);
      return p.earlierCuts[k] + __popc(p.cuts[k] & cutsBefore(p, position & (chunkSteps - 1)));
    };
    return before(to) - before(from);
  }
};

// A Gap is the positions from first to end, which lie between the present ones at from and to.
struct Gap {
  int64 first, end, from, to;

  // fill takes the means to find an input, to find an output, and to tell whether a restart parts the ends.
  template <class T, class In, class Out, class IsCut> DEVICE void fill(const Interpolation& p, In input, Out output, IsCut isCut) const {
    const int64 laneStart = p.steps.quotient(first) * p.steps.value;
    bool isJoined = from >= laneStart && to < laneStart + p.steps.value && to - from - 1 <= p.limit;
    if (isJoined && p.restarts) isJoined = !isCut();
    const int64 start = p.reverse ? to : from, stop = p.reverse ? from : to;
    T a = convert<T>(NAN), b = a;
    float64 span = 0;
    if (isJoined) a = input(start), b = input(stop), span = p.distance(from - laneStart, to - laneStart);
    NO_UNROLL for (int64 i = first; i < end; i++) output(i) = span == 0 ? a : convert<T>(between(widen(a), widen(b), p.distance(start - laneStart, i - laneStart) / span));
  }
};

// In one column, a warp moves its chunks together, one at each turn.
template <class T> struct Surveyor {
  static constexpr int pitch = chunkSteps + (sizeof(T) == 2 ? 2 : 1);  // so that threads which read their chunks in step do not collide

  const Interpolation& p;
  T* const stage;
  const int64 k = gridThread();
  const Chunk chunk{p, k};
  const bool isAlong = p.columns.value == 1;
  const int thread = threadIdx.x % warpThreads, steps = k < p.chunks ? int(lesser<int64>(chunkSteps, p.positions - chunk.first)) : 0;
  T* const own = stage + threadIdx.x * pitch;

  DEVICE void run() const {
    T x[chunkSteps] = {};
    eachTurn(static_cast<const T*>(p.src), [&](int turn, const T& element) { x[turn] = element; });
    eachSlot([&](int turn, T& slot) { slot = x[turn]; });
    __syncthreads();
    if (steps > 0) survey();
    __syncthreads();
    eachSlot([&](int turn, T& slot) { x[turn] = slot; });
    eachTurn(static_cast<T*>(p.dst), [&](int turn, T& element) { element = x[turn]; });
  }

 private:
  template <class F> DEVICE void eachSlot(F visit) const {
    const int hop = kept(int((isAlong ? pitch : 1) * sizeof(T)));
    int address = sharedAddress(isAlong ? own - thread * pitch + thread : own);
    UNROLL for (int turn = 0; turn < chunkSteps; turn++, address = kept(address) + hop) visit(turn, sharedAt<T>(address));
  }

  template <class E, class F> DEVICE void eachTurn(E* array, F visit) const {
    const int64 hop = isAlong ? chunkSteps : p.columns.value, first = isAlong ? (k - thread) * chunkSteps + thread : chunk.offsetOf(p, chunk.first);
    const int turns = isAlong ? int(lesser<int64>(chunkSteps, (p.positions - first + chunkSteps - 1) >> 5)) : steps;
    auto visitIf = [&](auto isWanted) {
      int64 at = __cvta_generic_to_global(array + first);
      UNROLL for (int turn = 0; turn < chunkSteps; turn++, at += hop * sizeof(T)) {
        if (isWanted(turn)) visit(turn, *static_cast<E*>(__cvta_global_to_generic(at)));
      }
    };
    if (turns == chunkSteps) visitIf([](int) { return true; });
    else visitIf([&](int turn) { return turn < turns; });
  }

  DEVICE uint32 marksOf(const uint32* mask) const { return mask ? uint32(loadBits(mask, chunk.offsetOf(p, chunk.first), p.columns.value, steps)) : 0; }

  DEVICE void survey() const {
    uint32 present = 0;
    UNROLL for (int j = 0; j < chunkSteps; j++) present |= isNaN(widen(own[j])) ? 0 : 1u << j;
    present &= ~marksOf(p.skips) & ~0u >> (chunkSteps - steps);
    const uint32 cuts = marksOf(p.restarts);
    if (p.restarts) p.earlierCuts[k] = __popc(p.cuts[k] = cuts);
    p.present[k] = present;
    p.before[k] = chunk.lastOf(present, -1);
    p.after[k] = chunk.firstOf(present, p.positions);

    auto element = [&](int64 position) -> T& { return own[int(position - chunk.first)]; };
    NO_UNROLL for (uint32 ends = present & ~(present << 1) & (present - 1); ends; ends &= ends - 1) {
      const int to = __ffs(ends) - 1, from = 31 - __clz(present & ~(~0u << to));
      Gap{chunk.first + from + 1, chunk.first + to, chunk.first + from, chunk.first + to}.fill<T>(p, element, element, [&] { return cuts & (cutsBefore(p, to) ^ cutsBefore(p, from)); });
    }
  }
};

template <class T> DEVICE void survey(const Interpolation& p) {
  __shared__ T stage[blockThreads * Surveyor<T>::pitch];
  Surveyor<T>{p, stage}.run();
}

template <class T> DEVICE void fill(const Interpolation& p) {
  eachIndex(p.chunks, [&](int64 k) {
    const Chunk chunk(p, k);
    const int64 end = lesser(chunk.first + chunkSteps, p.positions);
    const uint32 present = p.present[k];
    const int64 first = chunk.firstOf(present, end), last = chunk.lastOf(present, end);
    auto in = [&](auto* array) { return [&, array](int64 position) -> auto& { return array[chunk.offsetOf(p, position)]; }; };
    NO_UNROLL for (int sides = (first > chunk.first) + 2 * (last + 1 < end); sides; sides &= sides - 1) {
      const Gap gap = sides & 1 ? Gap{chunk.first, first, p.before[k], present ? first : p.after[k]} : Gap{last + 1, end, last, p.after[k]};
      gap.fill<T>(p, in(static_cast<const T*>(p.src)), in(static_cast<T*>(p.dst)), [&] { return chunk.cutsBetween(p, gap.from, gap.to); });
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
