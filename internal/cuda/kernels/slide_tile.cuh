// The tiles of windows, and their way into and out of shared memory.
//
// A tile is some lanes by some runs of outputs, and a run belongs to a thread. The element
// that enters at output i is at position i + lead, and the one that leaves is length before it.
#pragma once

#define BLOCK_THREADS 64
#include "prelude.cuh"

#include "window_words.cuh"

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

  int32* unfinished;  // for each tile of quantiles, whether a network has left it; or null

  Windows windows;
};

// A Range is some of a tile's steps.
struct Range { int first, end; };

// Marks have a bit for each step. Nothing before a cut is in its window.
struct Marks {
  uint32 absent, cuts;

  // fromLastCut makes absent what the last cut before the end leaves out.
  DEVICE uint32 fromLastCut(int end) const { return absent | 0x7fffffffu >> __clz(cuts & ((1u << end) - 1) | 1); }
};

// A Span sums up some steps since the last cut among them. It moves in packs if that takes no padding.
template <class Summary> struct alignas(sizeof(Summary) % packBytes ? packBytes : 8) Span {
  Summary summary;
  int64 isCut;

  static DEVICE Span none(const Windows& p) { return {Summary::none(p), false}; }
  DEVICE Span plus(const Span& later) const { return later.isCut ? later : Span{summary.plus(later.summary), isCut}; }
};

// A Stage has a word of each input for each step of a tile.
template <class Summary> struct Stage {
  using Word = typename Summary::Word;

  static constexpr int inputs = Summary::isPaired ? 2 : 1, runSteps = 16 / inputs;
  static constexpr int pitch = runSteps + 1;  // so that threads which read their runs in step do not collide

  Word words[inputs][blockThreads * pitch];
};

// A Run is a thread's part of a stage.
template <class Summary> struct Run {
  using Word = typename Summary::Word;

  Word* words;
  Marks marks;

  DEVICE Run(Word* words, Marks marks) : words(words), marks(marks) {}
  DEVICE Run(Stage<Summary>& stage, int thread, Marks marks) : Run(stage.words[0] + thread * stage.pitch, marks) {}

  DEVICE Word x(int step) const { return words[step]; }
  DEVICE Word y(int step) const { return Summary::isPaired ? words[blockThreads * Stage<Summary>::pitch + step] : 0; }
  DEVICE void set(int step, uint64 result) const { words[step] = fromBits<Word>(result); }

  DEVICE Run from(int step) const {
    Run rest = *this;
    rest.words += step, rest.marks.absent >>= step, rest.marks.cuts >>= step;
    return rest;
  }

  // A dense run is known to have nothing absent.
  template <bool isDense = false> DEVICE Summary at(const Windows& p, int step) const {
    return Summary::of(p, isDense || !(marks.absent & 1 << step), x(step), y(step));
  }

  // extend returns total after some steps.
  template <bool isDense = false> DEVICE Summary extend(const Windows& p, Summary total, int first, int end) const {
    NO_UNROLL for (Run rest = from(first); rest.words < words + end; rest = rest.from(1)) total = total.plus(rest.at<isDense>(p, 0));
    return total;
  }

  DEVICE uint32 present(int steps = Stage<Summary>::runSteps) const { return ~marks.absent & ((1 << steps) - 1); }
};

// A Tile is a thread's place in its block's tile.
template <class Summary> struct Tile {
  using Word = typename Summary::Word;
  static constexpr int runSteps = Stage<Summary>::runSteps, runBytes = Stage<Summary>::pitch * sizeof(Word);

  const Sliding& s;
  const Windows& p;
  int run;
  int pitch;    // from the thread of one run to that of the next
  int64 lane;
  uint32 number;  // in the lane
  int64 first;    // the tile's first output

  DEVICE explicit Tile(const Sliding& sliding) : s(sliding), p(sliding.windows) {
    const int thread = threadIdx.x, laneBits = int(s.laneBits), runs = blockThreads >> laneBits;
    number = blockIdx.x / uint32(s.groups);
    const uint32 group = blockIdx.x - number * uint32(s.groups);
    pitch = kept(p.across ? 1 << laneBits : 1);
    run = kept(p.across ? thread >> laneBits : thread & (runs - 1));
    lane = (int64(group) << laneBits) + (p.across ? thread & (pitch - 1) : (thread << laneBits) / uint32(blockThreads));
    first = int64(number) * (s.usedRuns * runSteps);
    taken = lane < p.lanes;

    // The threads of a lane move it in turns, so that those of a warp touch neighbouring addresses
    // whether it is the steps or the lanes that lie side by side. Of a short lane each moves its own run.
    firstStep = run * runSteps, hopBits = 0, firstSlot = thread * runBytes, slotHops[0] = slotHops[1] = sizeof(Word);
    if (2 * runs >= runSteps) {
      firstStep = run, hopBits = __ffs(runs) - 1;
      auto slotOf = [&](uint32 step) { return (thread + (step / runSteps - run) * pitch) * runBytes + step % runSteps * uint32(sizeof(Word)); };
      firstSlot = slotOf(run), slotHops[0] = slotOf(runs) - slotOf(0), slotHops[1] = slotOf(2 * runs) - slotOf(runs);
    }
    firstStep = kept(firstStep), firstSlot = kept(firstSlot), slotHops[0] = kept(slotHops[0]), slotHops[1] = kept(slotHops[1]);

    UNROLL for (int i = 0; i < windowOperands; i++) origin[i] = p.port[i].first;
    p.nest.move(origin, taken ? lane : 0);
    UNROLL for (int i = 0; i <= Summary::isPaired; i++) {
      inputs[i] = {p.port[windowX + i].data, origin[windowX + i], p.port[windowX + i].step};
      if (p.x) inputs[i] = {i ? p.y : p.x, p.index(lane, 0), p.index(0, 1)};
    }
  }

  DEVICE bool isTaken() const { return taken; }
  DEVICE int runs() const { return blockThreads >> int(s.laneBits); }

  // stepsBelow marks the steps of the thread's run that come before one of the tile's.
  DEVICE uint32 stepsBelow(int step) const { return ~(~0u << lesser(runSteps, greater(0, step - run * runSteps))); }

  // firstRunByLanes is the number of the lane's first run, if the tile's lanes follow one another.
  DEVICE int firstRunByLanes() const { return (threadIdx.x - run * pitch) * (p.across ? runs() : 1); }

  // A kernel may load a halo, the runs that are not used for outputs, before the others.
  DEVICE int haloRuns() const { return runs() - int(s.usedRuns); }
  DEVICE int64 haloStart() const { return first + s.lead - haloRuns() * runSteps; }
  DEVICE Word* outputsAfterHalo(Stage<Summary>& stage, int halo) const { return stage.words[0] + kept((threadIdx.x - halo * pitch) * stage.pitch); }

  // load stages so many runs from a position on, and returns the marks of the thread's own.
  DEVICE Marks load(Stage<Summary>& stage, int64 position, int count) const {
    const Range range = within(position, p.positions, count * runSteps);
    UNROLL for (int i = 0; i <= Summary::isPaired; i++) {
      withType<Summary::isFloat>(s.wordsKind, [&](auto type) {
        // All the loads are in flight before any is waited for.
        decltype(elementAt(type, nullptr, 0)) elements[runSteps] = {};
        eachTurn(range, type, inputs[i], position, [&](int turn, const void* data, int64 offset) { elements[turn] = elementAt(type, data, offset); });
        eachSlot(stage.words[i], [&](int turn, Word& slot) { slot = fromBits<Word>(wordOf(elements[turn])); });
      });
    }
    __syncthreads();
    Run<Summary> own(stage, threadIdx.x, {wholeRun & ~(stepsBelow(range.end) & ~stepsBelow(range.first)), 0});
    if (s.hasMarks) addMarks(own, position + run * runSteps);
    return own.marks;
  }

  DEVICE void store(Stage<Summary>& outputs) const { store(outputs, first, within(first, p.positions - p.inherited, int(s.usedRuns) * runSteps)); }

  // This store takes a range of the outputs from start on.
  DEVICE void store(Stage<Summary>& outputs, int64 start, Range range) const {
    __syncthreads();
    if constexpr (Summary::isFloat) {
      if (p.keepsGaps) markGaps(outputs, start, range);
    }
    const WindowPort dst = {p.port[windowDst].data, origin[windowDst], p.port[windowDst].step};
    withType<Summary::isFloat>(p.dstKind, [&](auto type) {
      uint64 words[runSteps];
      eachSlot(outputs.words[0], [&](int turn, Word& slot) { words[turn] = toBits(slot); });
      eachTurn(range, type, dst, start, [&](int turn, void* data, int64 offset) { setWord(type, data, offset, words[turn]); });
    });
  }

 private:
  static constexpr uint32 wholeRun = (1 << runSteps) - 1;

  bool taken;
  int firstStep, hopBits;
  int firstSlot, slotHops[2];  // in bytes; the hops are from an even turn, and from an odd one
  int64 origin[windowOperands];
  WindowPort inputs[2];  // the lane in the operands, or in the copy if there is one

  // within returns which of some positions lie from 0 to below end.
  DEVICE Range within(int64 position, int64 end, int count) const {
    int from = int(lesser<int64>(count, greater<int64>(0, -position))), to = int(greater<int64>(from, lesser<int64>(count, end - position)));
    return {from, taken ? to : from};
  }

  // turnsBelow counts the thread's turns that come before a step of the tile.
  DEVICE int turnsBelow(int step) const { return lesser(runSteps, greater(0, -((firstStep - step) >> hopBits))); }

  // A lone lane hops by a constant, which costs no instruction. For others the address is
  // kept from turn to turn, or else the compiler would hold a register for each.
  template <class F> DEVICE void eachSlot(Word* words, F visit) const {
    int address = sharedAddress(words) + firstSlot;
    if (s.laneBits == 0) {
      UNROLL for (int turn = 0; turn < runSteps; turn++) visit(turn, (&sharedAt<Word>(address))[turn * blockThreads / runSteps * Stage<Summary>::pitch]);
    } else {
      UNROLL for (int turn = 0; turn < runSteps; address = kept(address) + slotHops[turn++ & 1]) visit(turn, sharedAt<Word>(address));
    }
  }

  // eachTurn gives where the element of each turn in a range is. Only in a mask is the offset not 0.
  template <class T, class F> DEVICE void eachTurn(Range range, T*, const WindowPort& port, int64 position, F visit) const {
    const int64 offset = port.first + (position + firstStep) * port.step, hop = port.step << hopBits;
    const int from = turnsBelow(range.first), to = turnsBelow(range.end);
    auto visitIf = [&](int64 hop, auto isWanted) {
      int64 at = isSame<T, Bit> ? offset : int64(static_cast<T*>(port.data) + offset);
      UNROLL for (int turn = 0; turn < runSteps; turn++, at += hop * sizeof(T)) {
        if (!isWanted(turn)) continue;
        if (isSame<T, Bit>) visit(turn, port.data, at);
        else visit(turn, __cvta_global_to_generic(at), 0);
      }
    };
    // Most tiles lack no more than their last run.
    auto isInMost = [&](int turn) { return turn < runSteps - 2 || turn < to; };
    if (from > 0 || to < runSteps - 2) visitIf(hop, [&](int turn) { return (turn >= from) & (turn < to); });
    else if (hop == blockThreads) visitIf(blockThreads, isInMost);
    else visitIf(hop, isInMost);
  }

  // bitsOf returns the marks of a mask for a run from a position on.
  DEVICE uint32 bitsOf(WindowOperand operand, int64 position) const {
    if (p.x ? operand != windowRestart || !p.cuts.words : !p.port[operand].data) return 0;
    const WindowPort port = p.x ? WindowPort{p.cuts.words, 64 * lane * p.cuts.pitch, 1} : WindowPort{p.port[operand].data, origin[operand], p.port[operand].step};
    const Range range = within(position, p.positions, runSteps);
    if (range.first == range.end) return 0;
    return uint32(loadBits(port.data, port.first + (position + range.first) * port.step, port.step, range.end - range.first)) << range.first;
  }

  DEVICE void addMarks(Run<Summary>& own, int64 position) const {
    // An exclusive window is cut a step early, and so is that step itself.
    own.marks.cuts = bitsOf(windowRestart, position + p.exclusive);
    own.marks.absent |= bitsOf(windowSkip, position) | (p.exclusive ? own.marks.cuts : 0);
    if (Summary::isFloat && p.x) {
      UNROLL for (int j = 0; j < runSteps; j++) own.marks.absent |= toBits(own.x(j)) == vacant ? 1 << j : 0;
    } else if (Summary::isFloat && p.skipNaN) {
      UNROLL for (int j = 0; j < runSteps; j++) own.marks.absent |= isNaN(own.x(j)) | isNaN(own.y(j)) ? 1 << j : 0;
    }
  }

  // markGaps reads each output's own element again, since that need not be one that enters.
  DEVICE void markGaps(Stage<Summary>& outputs, int64 start, Range range) const {
    const Word gap = fromBits<Word>(toBits(float64(NAN)));
    const int64 position = p.inherited + start;
    if (p.x || p.skipNaN) {
      uint32 turns = 0;
      UNROLL for (int i = 0; i <= Summary::isPaired; i++) {
        withType<true>(s.wordsKind, [&](auto type) {
          const bool isCopy = isSame<decltype(type), uint64*> && p.x;
          eachTurn(range, type, inputs[i], position, [&](int turn, const void* data, int64 offset) {
            const uint64 word = wordOf(elementAt(type, data, offset));
            turns |= (isCopy ? word == vacant : isNaN(fromBits<float64>(word))) ? 1 << turn : 0;
          });
        });
      }
      eachSlot(outputs.words[0], [&](int turn, Word& slot) {
        if (turns & 1 << turn) slot = gap;
      });
    }
    if (p.x || !p.port[windowSkip].data) return;
    __syncthreads();
    Word* const own = Run<Summary>(outputs, threadIdx.x, {}).words;
    NO_UNROLL for (uint32 skips = bitsOf(windowSkip, position + run * runSteps); skips; skips &= skips - 1) own[__ffs(skips) - 1] = gap;
    __syncthreads();
  }
};
