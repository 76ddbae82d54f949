// The blocks and starts of windows by Times, and the check that those do not go back.
#pragma once

#include "window_blocks.cuh"

// Ticks are times without a sign. Their blocks start at the multiples of the window.
struct Clock {
  Times times;
  uint64 length, reciprocal;

  DEVICE explicit Clock(const Windows& p) : times(p.timesFrom()), length(p.length), reciprocal(~0ull / length) { times.flip ^= lowest<int64>(); }

  // The quotient by the reciprocal is at most 1 too small (Barrett).
  DEVICE uint64 blockStart(uint64 tick) const {
    const uint64 rest = tick - __umul64hi(tick, reciprocal) * length;
    return tick - lesser(rest, rest - length);
  }
};

// A Slot is the place of a tick in shared memory. After each run a spare one repeats the last,
// so that threads which are runs apart do not collide.
struct Slot {
  static constexpr int pitch = markedSteps + 1;

  int address;

  DEVICE Slot operator+(int slots) const { return {address + 8 * slots}; }
  DEVICE Slot step(uint32 i) const { return *this + (i + i / markedSteps); }
  DEVICE bool operator>(Slot other) const { return address > other.address; }
  DEVICE bool operator<(Slot other) const { return other > *this; }
  DEVICE uint64& tick() const { return sharedAt<uint64>(address); }

  // stepsAfter undoes step.
  DEVICE uint32 stepsAfter(Slot first) const { return __umulhi(address - first.address + 8, (markedSteps * (1ull << 29)) / pitch + 1); }
};

// A Searcher takes a part of the lane, which is some stretches: their outputs, and the times at which those windows may start.
// A thread takes a run of outputs, and searches on for each from where the last window started.
struct Searcher {
  static constexpr int room = 2048, widestLeap = 8;

  const Marking& m;
  const Windows& p = m.windows;
  const Blocks& b = m.blocks;
  int64 part;
  int64 firstOutput, firstLeaving;  // each starts a run
  int leavingCount;
  Slot outputs, leaving;

  DEVICE void run() {
    // Each list has a tick for each thread after it, and ragged runs.
    __shared__ uint64 ticks[(room + 2 * blockThreads + 5 * markedSteps) / markedSteps * Slot::pitch];
    const uint32 group = blockIdx.x / uint32(b.parts);
    const int64 lane = group * m.lanesEach;
    part = blockIdx.x - group * uint32(b.parts);
    const int64 opening = part << b.partBits, closing = lesser((part + 1) << b.partBits, b.stretches);
    const int64 first = b.boundary(lane, opening).output, end = b.boundary(lane, closing).output;
    if (first == end) return;
    const int64 earliest = b.leaving(p, opening, first), latest = b.leaving(p, closing, end);
    if (end < first || latest < earliest) return reportFall();  // no other times give such boundaries

    firstOutput = first & -markedSteps, firstLeaving = earliest & -markedSteps, leavingCount = int(latest - firstLeaving) + 1;
    const int count = int(lesser((end + markedSteps - 1) & -markedSteps, p.positions) - firstOutput);
    // Lists that overlap are loaded as one.
    const bool areApart = latest < firstOutput;
    if (!areApart) leavingCount = int(firstOutput - firstLeaving) + count;
    leaving = {sharedAddress(ticks + 1)}, outputs = leaving.step(areApart ? (leavingCount + blockThreads + 2 * markedSteps) & -markedSteps : leavingCount - count);
    const Clock clock(p);
    load(leaving, clock, firstLeaving, leavingCount);
    if (areApart) load(outputs, clock, firstOutput, count);
    if (threadIdx.x == 0 && (areApart || firstOutput == firstLeaving)) (outputs + -1).tick() = clock.times[greater<int64>(0, firstOutput - 1)];
    __syncthreads();

    const int lanes = int(lesser(m.lanesEach, p.lanes - lane)), runs = uint32(count + markedSteps - 1) / markedSteps;
    const bool restarts = lanes > 1 || p.segmentStart(lane, firstOutput + count - 1) >= greater<int64>(1, firstLeaving);
    NO_UNROLL for (int k = threadIdx.x; k < lanes * runs; k += blockThreads) {
      if (restarts) search<true>(clock, lane + k / runs, k % runs * markedSteps);
      else search<false>(clock, lane, k * markedSteps);
    }
  }

 private:
  DEVICE void reportFall() const { atomicMin(m.found, 0ull); }

  // load ends the ticks with some that no search passes.
  DEVICE void load(Slot first, const Clock& clock, int64 position, int count) const {
    constexpr int batch = 5;
    const int spare = threadIdx.x % markedSteps == markedSteps - 1;
    Times times = clock.times;
    times.address += (position + threadIdx.x) * times.hop, times.hop *= blockThreads;
    Slot slot = first.step(threadIdx.x);
    auto put = [&](int turn, uint64 tick) { slot.step(turn * blockThreads).tick() = (slot + spare).step(turn * blockThreads).tick() = tick; };
    int left = count - threadIdx.x;
    NO_UNROLL for (; left > (batch - 1) * blockThreads; left -= batch * blockThreads, slot = slot.step(batch * blockThreads)) {
      uint64 loaded[batch];
      UNROLL for (int turn = 0; turn < batch; turn++, times.address += times.hop) loaded[turn] = times[0];
      UNROLL for (int turn = 0; turn < batch; turn++) put(turn, loaded[turn]);
    }
    NO_UNROLL for (; left > 0; left -= blockThreads, slot = slot.step(blockThreads), times.address += times.hop) put(0, times[0]);
    put(0, ~0ull);
  }

  // slotAt returns that of a position among the leaving ticks, or the nearest.
  DEVICE Slot slotAt(int64 position) const { return leaving.step(greater<int64>(0, lesser<int64>(leavingCount, position - firstLeaving))); }

  template <bool restarts> DEVICE void search(const Clock& clock, int64 lane, int step) const {
    const int64 first = firstOutput + step;
    const Slot own = outputs.step(step), end = slotAt(p.positions), ownLeaving = slotAt(first);
    const uint32 restartBits = restarts ? p.cuts.bitsFrom(lane, first) : 0;
    const uint64 age = p.longestAge();
    // Starts are counted from a slot so far before the first that their low bits are those of positions.
    const Slot origin{kept(leaving.address - Slot{0}.step(uint32(firstLeaving) % startPeriod).address)};

    uint64 previous = (own + -1).tick(), opening = clock.blockStart(previous), oldest;
    Slot start = restarts ? slotAt(p.segmentStart(lane, first)) : leaving, latest = ownLeaving;
    auto ahead = [&](int slots) { return restarts ? lesser(start + slots, latest) : start + slots; };
    auto haveLeft = [&](int slots) { return (ahead(slots) + -1).tick() < oldest; };
    oldest = greater(own.tick(), age) - age;
    UNROLL for (int leap = room; leap >= widestLeap; leap /= 2) {
      const Slot probed = lesser(start + leap, ownLeaving);
      start = (probed + -1).tick() < oldest && probed > start ? probed : start;
    }

    uint32 opens = restartBits, ties = 0, starts[markedSteps];
    bool falls = false;
    int64 farthest;  // from the last output to the first start
    UNROLL for (int j = 0; j < markedSteps; j++) {
      const uint64 now = (own + j).tick();
      const bool isRestart = restartBits & 1 << j;
      if (now - opening >= clock.length || isRestart) seldom(), opening = clock.blockStart(now), opens |= 1 << j;
      falls |= now < previous & !isRestart, ties += now == previous ? 1 << j : 0, previous = now;

      if (restarts) latest = lesser(ownLeaving + j, end), start = isRestart ? latest : start;
      oldest = greater(now, age) - age;
      if (haveLeft(widestLeap)) {
        NO_UNROLL do start = ahead(widestLeap);
        while (haveLeft(widestLeap) && (!restarts || start < latest));
      }
      UNROLL for (int leap = widestLeap / 2; leap > 0; leap /= 2) start = haveLeft(leap) ? ahead(leap) : start;
      if (j == 0) farthest = first + markedSteps - 1 - firstLeaving - start.stepsAfter(leaving);
      const uint32 position = kept(start.stepsAfter(origin));
      starts[j] = start.tick() < opening ? position : noSuffix;
    }
    b.setRun(lane, part, first, {uint16(opens), uint16(opens), uint16(p.exclusive ? opens : 0), uint16(ties & ~restartBits)}, starts);
    if (falls) reportFall();
    const uint64 rest = highest<int64>() - greater<int64>(0, lesser(farthest, p.positions - 1));
    if (rest < *static_cast<volatile uint64*>(m.found + 1)) atomicMin(m.found + 1, rest);
  }
};
