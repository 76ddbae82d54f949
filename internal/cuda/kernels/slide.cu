// Rolling windows of one length, with work that does not grow with it (van Herk; Gil and Werman).
//
// The outputs are cut into blocks no longer than a window. Each window is then a suffix of the
// elements that leave during its block, a core, and a prefix of those that enter:
//
//   leaving   core   entering
//   ..[-----|------|---]....
//
// Nothing is subtracted, so an element that has left leaves no trace. A core of less than a run
// is folded on the spot. For longer ones, a first pass sums up each block's head and tail, and a
// tree of those gives the rest.
#include "slide_tile.cuh"

#include "window_summaries.cuh"
#include "window_tree.cuh"

namespace {

// A Span sums up some steps since the last cut among them. It moves in packs if that takes no padding.
template <class Summary> struct alignas(sizeof(Summary) % packBytes ? packBytes : 8) Span {
  Summary summary;
  int64 isCut;

  static DEVICE Span none(const Windows& p) { return {Summary::none(p), false}; }
  static DEVICE Span at(const Windows& p, int64 i) { return reinterpret_cast<const Span*>(p.x)[i]; }
  DEVICE Span plus(const Span& later) const { return later.isCut ? later : Span{summary.plus(later.summary), isCut}; }
};

template <class Summary> struct Slider {
  using S = Span<Summary>;

  struct Shared {
    union {
      Inputs<Summary> inputs;
      S boards[2][blockThreads];
    };
    Stage<uint64> outputs;
    Marks marks[blockThreads];
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Summary> tile;
  const int thread = threadIdx.x, next = thread + tile.pitch;
  const bool isUsed = tile.run < int(s.usedRuns);
  const int before = uint32(tile.run) % uint32(s.blockRuns), after = int(s.blockRuns) - 1 - before;  // runs of the block

  DEVICE Slider(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  // The loop loads the leaving elements and then the entering ones, so that the PTX has that code once.
  DEVICE void slide() {
    Run<Summary> leaving, entering;
    S core;
    const bool isShort = s.length < runSteps, looksAhead = s.ragged || isShort;
    NO_UNROLL for (bool leaves = !s.nodes;; leaves = false) {
      entering = tile.load(shared.inputs, tile.first + s.lead - (leaves ? s.length : 0), int(s.usedRuns) + (leaves && looksAhead));
      if (!leaves) break;
      leaving = entering;
      const Marks marks = looksAhead ? withNextRun(leaving.marks) : leaving.marks;
      if (isShort) {
        if (isUsed) foldEach(leaving, marks);
        break;
      }
      core = coreOf(marks);
      __syncthreads();
    }
    if (!isShort) {
      const S total = fold(entering);
      if (s.nodes) return summarize(total);
      joinParts(leaving, core, entering, total);
    }
    tile.store(shared.outputs);
  }

 private:
  DEVICE int64 block() const { return (tile.first / runSteps + tile.run) / s.blockRuns; }
  DEVICE bool isInLane() const { return tile.isTaken() && block() < s.blocks; }
  DEVICE void output(int step, const Summary& window) const { shared.outputs[slotOf(thread, step)] = window.result(p); }

  DEVICE Marks withNextRun(Marks marks) const {
    shared.marks[thread] = marks;
    __syncthreads();
    if (isUsed) marks.absent |= shared.marks[next].absent << runSteps, marks.cuts |= shared.marks[next].cuts << runSteps;
    return marks;
  }

  // fold sums up the run that is staged.
  DEVICE S fold(const Run<Summary>& run) const {
    Summary total = run.at(p, run.marks.absent, 0);
    UNROLL for (int j = 1; j < runSteps; j++) total = total.plus(run.at(p, run.marks.absent, j));
    if (run.marks.cuts) total = foldStaged(Summary::none(p), thread, run.marks.absent, 31 - __clz(run.marks.cuts), runSteps);
    return {total, run.marks.cuts != 0};
  }

  // foldStaged returns total after some steps of a thread's run.
  DEVICE Summary foldStaged(Summary total, int ofThread, uint32 absent, int from, int to) const {
    NO_UNROLL for (int j = from, slot = slotOf(ofThread, j); j < to; j++, slot++) {
      total = total.plus(Summary::of(p, !(absent >> j & 1), shared.inputs.x(slot), shared.inputs.y(slot)));
    }
    return total;
  }

  // foldEach takes windows that are shorter than a run an element at a time. The marks reach into the next run.
  DEVICE void foldEach(Run<Summary> run, Marks marks) const {
    const int length = int(s.length);
    if (marks.cuts) {
      NO_UNROLL for (int j = 0; j < runSteps; j++) {
        const int end = j + 1 + length;
        const uint32 absent = marks.fromLastCut(end);
        output(j, foldStaged(foldStaged(Summary::none(p), thread, absent, j + 1, lesser(end, runSteps)), next, absent >> runSteps, 0, end - runSteps));
      }
      return;
    }
    Summary windows[runSteps];
    UNROLL for (Summary& window : windows) window = Summary::none(p);
    NO_UNROLL for (int slot = slotOf(next, 0); slot < slotOf(next, length); slot++) {
      run.shift(shared.inputs.x(slot), shared.inputs.y(slot));
      marks.absent >>= 1;
      UNROLL for (int j = 0; j < runSteps; j++) windows[j] = windows[j].plus(run.at(p, marks.absent, j));
    }
    UNROLL for (int j = 0; j < runSteps; j++) output(j, windows[j]);
  }

  // coreOf returns the core to the last run of a block. The marks reach into the next run.
  DEVICE S coreOf(Marks marks) const {
    if (!isUsed || after > 0) return S::none(p);
    const int ragged = int(s.ragged);
    marks = {marks.absent >> runSteps, marks.cuts >> runSteps & ~(~0u << ragged)};
    const S core = {foldStaged(Summary::none(p), next, marks.fromLastCut(ragged), 0, ragged), marks.cuts != 0};
    return s.cores && isInLane() ? core.plus(static_cast<const S*>(s.cores)[p.index(tile.lane, block(), s.blocks)]) : core;
  }

  DEVICE void joinParts(const Run<Summary>& leaving, const S& core, Run<Summary> entering, const S& entered) {
    // Suffix j is of the elements that leave after step j.
    const uint32 absent = leaving.marks.fromLastCut(runSteps);
    Summary suffixes[runSteps - 1], suffix = leaving.at(p, absent, runSteps - 1);
    UNROLL for (int j = runSteps - 2; j >= 0; j--) suffixes[j] = suffix, suffix = leaving.at(p, absent, j).plus(suffix);

    const S middle = between({suffix, leaving.marks.cuts != 0}, core, entered);
    Summary rest = middle.summary;
    UNROLL for (int j = 0; j < runSteps; j++) {
      rest = rest.plus(entering.at(p, entering.marks.absent, j));
      output(j, j == runSteps - 1 ? rest : suffixes[lesser(j, runSteps - 2)].plus(rest));
    }
    // From the first cut on, the outputs have no suffix, and are made again.
    const uint32 cuts = entering.marks.cuts;
    if (!middle.isCut && !cuts) return;
    rest = middle.summary;
    NO_UNROLL for (int j = 0; j < runSteps; j++, entering.shift(0, 0)) {
      rest = (cuts >> j & 1 ? Summary::none(p) : rest).plus(entering.at(p, entering.marks.absent >> j, 0));
      if (middle.isCut || cuts << (31 - j)) output(j, rest);
    }
  }

  // summarize takes the thread's run into its block's head, which is all but the tailRuns, or its tail.
  DEVICE void summarize(S span) {
    const int tail = int(s.tailRuns), inPart = after < tail ? tail - 1 - after : before, toEnd = after < tail ? after : after - tail;
    // The end of a part takes in ever larger groups of the runs before it. Each is posted once.
    __syncthreads();
    NO_UNROLL for (int apart = 1; apart < int(s.blockRuns); apart *= 2) {
      if ((toEnd & (2 * apart - 1)) == apart) shared.boards[0][thread] = span;
      __syncthreads();
      if (isUsed && (toEnd & (2 * apart - 1)) == 0 && apart <= inPart) span = shared.boards[0][thread - apart * tile.pitch].plus(span);
    }
    if (!isUsed || toEnd > 0 || !isInLane()) return;
    S* nodes = static_cast<S*>(s.nodes);
    nodes[p.index(tile.lane, 2 * block() + (after < tail), 2 * s.blocks)] = span;
    if (tail == 0) nodes[p.index(tile.lane, 2 * block() + 1, 2 * s.blocks)] = S::none(p);
  }

  // between takes the thread's two runs, and returns what lies between them: the block's
  // later leaving runs, its core, and its earlier entering ones. It is two scans by doubling.
  DEVICE S between(S leaving, S core, S entering) {
    if (s.blockRuns == 1) return core;
    const int earlierRuns = isUsed ? before : 0, laterRuns = isUsed ? after : 0;
    auto post = [&] {
      __syncthreads();
      shared.boards[0][thread] = leaving, shared.boards[1][thread] = entering;
      __syncthreads();
    };
    post();
    leaving = core, entering = S::none(p);
    if (laterRuns > 0) leaving = shared.boards[0][next];
    if (earlierRuns > 0) entering = shared.boards[1][thread - tile.pitch];
    NO_UNROLL for (int apart = 1; apart < int(s.blockRuns); apart *= 2) {
      post();
      if (apart <= laterRuns) leaving = leaving.plus(shared.boards[0][thread + apart * tile.pitch]);
      if (apart < earlierRuns && !entering.isCut) entering = shared.boards[1][thread - apart * tile.pitch].plus(entering);
    }
    return leaving.plus(entering);
  }
};

template <class Summary> DEVICE void slide(const Sliding& s) {
  __shared__ typename Slider<Summary>::Shared shared;
  Slider<Summary>(s, shared).slide();
}

// findCores finds each block's core, but for its ragged elements. The series is the
// heads and tails, which may begin some blocks before the outputs do.
template <class Summary> DEVICE void findCores(const Sliding& s) {
  const Windows& p = s.windows;
  p.each(0, s.blocks, [&](int64 lane, int64 block) {
    int64 end = p.positions - 2 * (s.blocks - block), first = greater<int64>(0, end - 2 * s.coreBlocks - 1);
    static_cast<Span<Summary>*>(s.cores)[p.index(lane, block, s.blocks)] = foldRange<Span<Summary>>(p, lane, first, end);
  });
}

}  // namespace

#define STATISTIC(name, Summary)                             \
  KERNEL(slide_##name, Sliding) { slide<Summary>(p); }       \
  KERNEL(build_##name, Windows) { build<Span<Summary>>(p); } \
  KERNEL(cores_##name, Sliding) { findCores<Summary>(p); }

EACH_SUMMARY(STATISTIC)
