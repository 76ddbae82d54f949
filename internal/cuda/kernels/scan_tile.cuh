// The tiles of a scan, and their way into and out of shared memory.
//
// A tile is some lanes by some steps, both powers of two. Each of its lanes is
// cut into runs of consecutive steps, and a run belongs to a thread. Steps count
// in the order of travel: a reversed scan has ports that step backward.
#pragma once

// Small blocks wait less at a barrier. Six of them leave a thread 80 registers; with seven, some kernels spill.
// Where joining runs costs much, a family has half the threads, and runs twice as long.
#ifndef BLOCK_THREADS
#define BLOCK_THREADS 128
#define LAUNCH_BOUNDS BLOCK_THREADS, 6
#endif
#include "prelude.cuh"

#include "elements.cuh"
#include "memory.cuh"

// A paired rule reads its second input through scanIndex.
enum ScanOperand { scanSrc, scanDst, scanIndex, scanSkip, scanRestart, scanFrom, scanCarry, scanOperands };

// A Port is an operand of a scan.
struct Port {
  void* data;    // null if there is none
  int64 first;   // the offset of a lane's first step from its origin
  int64 step;    // the stride of the axis
  int64 packed;  // whether every lane starts with a whole, aligned pack
};

struct Scan {
  Port port[scanOperands];  // scanCarry's takes the lanes' final states
  const void* carried;      // the states that the last piece left, laid out alike, or null
  int64 stateBytes;

  int64 exclusive, skipNaN;
  int64 isPlain;  // whether there is neither of those options, nor a mask to skip
  int64 keepsGaps;
  int64 hasRestarts, hasInitial;
  uint64 initial;  // stands for scanFrom's elements
  int64 firstPosition, positionStep;
  uint64 parameter[6];  // each rule says what these are

  // Short rows that follow one another are taken as one lane, which restarts at each.
  Divisor period;
  uint64 periodMarks;  // the restarts of a run that begins a row, or 0 if there is no period

  int64 lanes, steps;
  int64 laneBits;   // a tile has 2^laneBits lanes
  int64 across;     // whether neighbouring threads take neighbouring lanes
  int64 groups;     // of a tile's lanes
  int64 tiles;      // in a group
  int64 runsAlone;  // whether no run depends on another
  uint64* chain;    // zeros for a Chain, or null if no block depends on another

  Nest<scanOperands> nest;  // over the lanes
};

// A Seat is a thread's place in its block's tiles.
struct Seat {
  int lane, run;
  int runs;    // in a lane
  int pitch;   // from the thread of one run to that of the next
  int leader;  // the thread of the lane's first run

  DEVICE explicit Seat(const Scan& p) {
    int thread = threadIdx.x, laneBits = int(p.laneBits);
    runs = kept(blockThreads >> laneBits);
    pitch = kept(p.across ? 1 << laneBits : 1);
    lane = p.across ? thread & (pitch - 1) : (thread << laneBits) / uint32(blockThreads);
    run = kept(p.across ? thread >> laneBits : thread & (runs - 1));
    leader = kept(thread - run * pitch);
  }

  DEVICE int threadOf(int otherRun) const { return leader + otherRun * pitch; }
};

// A Stretch is the part of one operand's lane that lies in a tile.
template <class T> struct Stretch {
  T* first;
  int64 stride;
  int steps;
  bool packed;

  DEVICE Stretch(const Port& port, int64 origin, int64 firstStep, int count)
      : first(static_cast<T*>(port.data) + origin + firstStep * port.step), stride(port.step), steps(count),
        packed(port.packed && count % packWidth<T> == 0) {}
};

// A Stage holds a tile of one operand. The threads of a lane move it in turns of
// a pack or an element, so that those of a warp touch neighbouring addresses
// whether it is the steps or the lanes that lie side by side.
template <class T, int runSteps> struct Stage {
  // An odd number of packs, so that threads which read their runs in step do not collide.
  static constexpr int pitch = runSteps + packWidth<T>;

  alignas(packBytes) T slots[blockThreads * pitch];

  DEVICE T* run() { return slots + threadIdx.x * pitch; }

  DEVICE void load(const Seat& seat, const Stretch<T>& from) { move<true>(seat, from); }
  DEVICE void fill(T value) { UNROLL for (int i = 0; i < runSteps; i++) run()[i] = value; }
  DEVICE void store(const Seat& seat, const Stretch<T>& to) { move<false>(seat, to); }

 private:
  static constexpr uint32 runBytes = runSteps * sizeof(T);

  // slotAt returns the offset in the stage of the byte that is so far into the lane.
  static DEVICE uint32 slotAt(const Seat& seat, uint32 done) {
    constexpr uint32 pitchBytes = pitch * sizeof(T);
    return seat.leader * pitchBytes + done + done / runBytes * (seat.pitch * pitchBytes - runBytes);
  }

  template <bool loads> DEVICE void move(const Seat& seat, const Stretch<T>& stretch) {
    if (stretch.packed) moveBy<packWidth<T>, loads>(seat, stretch);
    else moveBy<1, loads>(seat, stretch);
  }

  template <int width, bool loads> DEVICE void moveBy(const Seat& seat, const Stretch<T>& stretch) {
    // A thread has a batch of accesses in flight.
    constexpr int turns = runSteps / width, batch = turns < 8 ? turns : 8, batches = turns / batch;
    const bool backward = width > 1 && stretch.stride < 0;
    const uint32 round = seat.runs * width * sizeof(T), end = stretch.steps * sizeof(T);
    uint32 done = seat.run * width * sizeof(T);  // bytes of the lane
    char* place = reinterpret_cast<char*>(stretch.first - (backward ? width - 1 : 0)) + done * stretch.stride;
    auto skip = [&](uint32 bytes) { done += bytes, place += bytes * stretch.stride; };

    // In a full tile, accesses are evenly spaced in the stage too if they are whole runs apart, or lie within one.
    const bool spread = seat.runs >= batch;
    if (end == round * turns && (spread || round * batch <= runBytes)) {
      const uint32 hop = spread ? round * batches : round, slotHop = kept(slotAt(seat, hop) - slotAt(seat, 0));
      UNROLL for (int i = 0; i < batches; i++, skip(spread ? round : round * batch)) {
        uint32 slot = slotAt(seat, done);
        moveBatch<batch, width, loads>(place, hop * stretch.stride, backward, [&](int k) { return k == 0 ? slot : slot += slotHop; });
      }
      return;
    }
    auto slotOf = [&](int k) { return slotAt(seat, done + k * round); };
    NO_UNROLL for (; done + (batch - 1) * round < end; skip(batch * round)) moveBatch<batch, width, loads>(place, round * stretch.stride, backward, slotOf);
    NO_UNROLL for (; done < end; skip(round)) moveBatch<1, width, loads>(place, 0, backward, slotOf);
  }

  template <int batch, int width, bool loads, class F> DEVICE void moveBatch(char* outside, int64 leap, bool backward, F slotOf) {
    Pack<T, width> packs[batch];
    T* to[batch];
    UNROLL for (int k = 0; k < batch; k++, outside += leap) {
      char* inside = reinterpret_cast<char*>(slots) + slotOf(k);
      packs[k] = loadAligned<width>(reinterpret_cast<T*>(loads ? outside : inside));
      to[k] = reinterpret_cast<T*>(loads ? inside : outside);
    }
    if (backward) {
      UNROLL for (auto& pack : packs) pack = reversed(pack);
    }
    UNROLL for (int k = 0; k < batch; k++) storeAligned(to[k], packs[k]);
  }
};
