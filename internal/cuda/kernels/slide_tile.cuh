// The tiles of windows of one length, and their way into and out of shared memory.
//
// A tile is some lanes by some runs of 8 outputs, and a run belongs to a thread. The element
// that enters at output i is at position i + lead, and the one that leaves is length before it.
#pragma once

#define BLOCK_THREADS 128
#include "prelude.cuh"

#include "window_words.cuh"

constexpr int runSteps = 8;

struct Sliding {
  int64 length, lead;
  int64 laneBits;   // a tile has 2^laneBits lanes
  int64 groups;     // of a tile's lanes
  int64 usedRuns;   // of a lane in a tile, which are whole blocks
  int64 blockRuns;  // no more than a window has

  // A window is a block and a core, which is ragged elements, tailRuns and coreBlocks in that order.
  int64 ragged, tailRuns, coreBlocks;
  int64 blocks;     // in a lane
  int64 wordsKind;  // that of the copy, if there is one, and else srcKind
  int64 hasMarks;   // whether any element may be absent or a restart

  // A launch with nodes leaves the summary of each block's head and tail there, and no outputs.
  void *nodes, *cores;  // either may be null

  Windows windows;
};

// Marks have a bit for each step. Nothing before a cut is in its window.
struct Marks {
  uint32 absent, cuts;

  // fromLastCut makes absent what the last cut before the end leaves out.
  DEVICE uint32 fromLastCut(int end) const { return absent | 0x7fffffffu >> __clz(cuts & ((1u << end) - 1) | 1); }
};

// A Run is a thread's elements.
template <class Summary> struct Run {
  using Word = typename Summary::Word;

  Word x[runSteps], y[runSteps];
  Marks marks;

  DEVICE Summary at(const Windows& p, uint32 absent, int j) const { return Summary::of(p, !(absent & 1 << j), x[j], y[j]); }

  // shift moves the elements up a step, so that a loop need not be unrolled to keep them in registers.
  DEVICE void shift(Word nextX, Word nextY) {
    UNROLL for (int j = 1; j < runSteps; j++) x[j - 1] = x[j], y[j - 1] = y[j];
    x[runSteps - 1] = nextX, y[runSteps - 1] = nextY;
  }
};

// A Stage has a word for each step of a tile. A spare one keeps threads that read their runs in step from colliding.
template <class Word> using Stage = Word[blockThreads * (runSteps + 1)];

DEVICE int slotOf(int thread, int step) { return thread * (runSteps + 1) + step; }

template <class Summary> struct Inputs {
  using Word = typename Summary::Word;

  Stage<Word> stages[Summary::isPaired ? 2 : 1];

  DEVICE Word x(int slot) const { return stages[0][slot]; }
  DEVICE Word y(int slot) const { return Summary::isPaired ? stages[Summary::isPaired][slot] : 0; }
};

// A Tile is a thread's place in its block's tile.
template <class Summary> struct Tile {
  const Sliding& s;
  const Windows& p;
  int run;
  int pitch;    // from the thread of one run to that of the next
  int64 lane;
  int64 first;  // the tile's first output

  DEVICE explicit Tile(const Sliding& sliding) : s(sliding), p(sliding.windows) {
    const int thread = threadIdx.x, laneBits = int(s.laneBits), runs = blockThreads >> laneBits;
    const uint32 tile = blockIdx.x / uint32(s.groups), group = blockIdx.x - tile * uint32(s.groups);
    pitch = kept(p.across ? 1 << laneBits : 1);
    run = kept(p.across ? thread >> laneBits : thread & (runs - 1));
    lane = (int64(group) << laneBits) + (p.across ? thread & (pitch - 1) : (thread << laneBits) / uint32(blockThreads));
    first = int64(tile) * (s.usedRuns * runSteps);
    taken = lane < p.lanes;

    // The threads of a lane move it in turns, so that those of a warp touch neighbouring addresses
    // whether it is the steps or the lanes that lie side by side. Of a short lane each moves its own run.
    firstStep = run * runSteps, hop = 1, firstSlot = slotOf(thread, 0), slotHop = 1;
    if (runs >= runSteps) {
      firstStep = run, hop = runs, slotHop = slotOf(runs / runSteps * pitch, 0);
      firstSlot = slotOf(thread + (uint32(run) / runSteps - run) * pitch, uint32(run) % runSteps);
    }

    UNROLL for (int i = 0; i < windowOperands; i++) origin[i] = p.port[i].first;
    p.nest.move(origin, taken ? lane : 0);
    UNROLL for (int i = 0; i <= Summary::isPaired; i++) {
      inputs[i] = {p.port[windowX + i].data, origin[windowX + i], p.port[windowX + i].step};
      if (p.x) inputs[i] = {i ? p.y : p.x, p.index(lane, 0), p.index(0, 1)};
    }
  }

  DEVICE bool isTaken() const { return taken; }

  // load stages so many runs from a position on, and returns the thread's own.
  DEVICE Run<Summary> load(Inputs<Summary>& staged, int64 position, int count) const {
    const Range range = within(position, p.positions, count * runSteps);
    UNROLL for (int i = 0; i <= Summary::isPaired; i++) {
      withType<Summary::isFloat>(s.wordsKind, [&](auto type) {
        // All the loads are in flight before any is waited for.
        decltype(elementAt(type, nullptr, 0)) elements[runSteps] = {};
        eachTurn(range, inputs[i], position, [&](int turn, int64 offset) { elements[turn] = elementAt(type, inputs[i].data, offset); });
        UNROLL for (int turn = 0; turn < runSteps; turn++) staged.stages[i][firstSlot + turn * slotHop] = fromBits<typename Summary::Word>(wordOf(elements[turn]));
      });
    }
    __syncthreads();
    Run<Summary> own;
    UNROLL for (int j = 0; j < runSteps; j++) own.x[j] = staged.x(slotOf(threadIdx.x, j)), own.y[j] = staged.y(slotOf(threadIdx.x, j));
    own.marks = {wholeRun & ~(stepsBelow(range.first + range.count) & ~stepsBelow(range.first)), 0};
    if (s.hasMarks) addMarks(own, position + run * runSteps);
    return own;
  }

  DEVICE void store(Stage<uint64>& outputs) const {
    __syncthreads();
    const Range range = within(first, p.positions - p.inherited, int(s.usedRuns) * runSteps);
    if (Summary::isFloat && p.keepsGaps) markGaps(outputs, range);
    const WindowPort dst = {p.port[windowDst].data, origin[windowDst], p.port[windowDst].step};
    withType<Summary::isFloat>(p.dstKind, [&](auto type) {
      eachTurn(range, dst, first, [&](int turn, int64 offset) { setWord(type, dst.data, offset, outputs[firstSlot + turn * slotHop]); });
    });
  }

 private:
  static constexpr uint32 wholeRun = (1 << runSteps) - 1;

  bool taken;
  int firstStep, hop, firstSlot, slotHop;
  int64 origin[windowOperands];
  WindowPort inputs[2];  // the lane in the operands, or in the copy if there is one

  struct Range { int first, count; };

  // within returns which of some positions lie from 0 to below end.
  DEVICE Range within(int64 position, int64 end, int count) const {
    int from = int(lesser<int64>(count, greater<int64>(0, -position))), to = int(greater<int64>(from, lesser<int64>(count, end - position)));
    return {from, taken ? to - from : 0};
  }

  // stepsBelow marks the steps of the thread's run that come before one of the tile's.
  DEVICE uint32 stepsBelow(int step) const { return ~(~0u << lesser(runSteps, greater(0, step - run * runSteps))); }

  template <class F> DEVICE void eachTurn(Range range, const WindowPort& port, int64 position, F visit) const {
    int64 offset = port.first + (position + firstStep) * port.step;
    UNROLL for (int turn = 0; turn < runSteps; turn++, offset += hop * port.step) {
      if (uint32(firstStep + turn * hop - range.first) < uint32(range.count)) visit(turn, offset);
    }
  }

  // bitsOf returns the marks of a mask for a run from a position on.
  DEVICE uint32 bitsOf(WindowOperand operand, int64 position) const {
    const WindowPort& port = p.port[operand];
    if (!(p.x ? operand == windowRestart && p.starts : port.data != nullptr)) return 0;
    const Range range = within(position, p.positions, runSteps);
    if (range.count == 0) return 0;
    if (!p.x) return uint32(loadBits(port.data, origin[operand] + (position + range.first) * port.step, port.step, range.count)) << range.first;
    uint32 bits = 0;
    NO_UNROLL for (int j = range.first; j < range.first + range.count; j++) bits |= (p.starts[p.index(lane, position + j)] == p.origin + position + j) << j;
    return bits;
  }

  DEVICE void addMarks(Run<Summary>& own, int64 position) const {
    // An exclusive window is cut a step early, and so is that step itself.
    own.marks.cuts = bitsOf(windowRestart, position + p.exclusive);
    own.marks.absent |= bitsOf(windowSkip, position) | (p.exclusive ? own.marks.cuts : 0);
    if (Summary::isFloat && p.x) {
      UNROLL for (int j = 0; j < runSteps; j++) own.marks.absent |= toBits(own.x[j]) == vacant ? 1 << j : 0;
    } else if (Summary::isFloat && p.skipNaN) {
      UNROLL for (int j = 0; j < runSteps; j++) own.marks.absent |= isNaN(own.x[j]) | isNaN(own.y[j]) ? 1 << j : 0;
    }
  }

  // markGaps reads each output's own element again, since that need not be one that enters.
  DEVICE void markGaps(Stage<uint64>& outputs, Range range) const {
    NO_UNROLL for (int turn = 0; turn < runSteps && firstStep + turn * hop < range.count; turn++) {
      int64 output = first + firstStep + turn * hop, at[windowOperands];
      UNROLL for (int i = 0; i < windowOperands; i++) at[i] = origin[i] + output * p.port[i].step;
      if ((p.x ? p.x[p.index(lane, p.inherited + output)] : Reading(p, at).x) == vacant) outputs[firstSlot + turn * slotHop] = toBits(float64(NAN));
    }
  }
};
