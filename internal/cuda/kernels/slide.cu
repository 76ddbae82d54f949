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
#include "slide_origin.cuh"

#include "window_tree.cuh"

namespace {

template <class Summary> struct Slider {
  using S = Span<Summary>;
  static constexpr int runSteps = Stage<Summary>::runSteps;
  static constexpr int groupSteps = 4;  // whose suffixes are in registers at once

  struct Shared {
    Stage<Summary> stages[2];  // the outputs take the place of the leaving elements, which are first
    S boards[2][blockThreads];
    Marks marks[blockThreads];
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Summary> tile;
  const int thread = threadIdx.x, next = thread + tile.pitch;
  const bool isUsed = tile.run < int(s.usedRuns);
  const int before = uint32(tile.run) % uint32(s.blockRuns), after = int(s.blockRuns) - 1 - before;  // runs of the block
  Run<Summary> leaving{shared.stages[0], thread, {}}, entering{shared.stages[1], thread, {}};

  DEVICE Slider(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  DEVICE void slide() {
    // It is a loop so that the PTX has the code of a load once.
    NO_UNROLL for (int leaves = !s.nodes; leaves >= 0; leaves--) {
      leaving.marks = entering.marks;
      entering.marks = tile.load(shared.stages[1 - leaves], tile.first + s.lead - leaves * s.length, int(s.usedRuns) + (leaves && s.ragged));
    }
    const S core = s.nodes ? S::none(p) : coreOf();
    leaving.marks.absent = leaving.marks.fromLastCut(int(lesser<int64>(s.length, runSteps)));

    // Both forms give the same bits. A warp takes one of them whole.
    const bool isDense = __all_sync(wholeWarp, !isUsed || (leaving.marks.absent | entering.marks.absent) == 0);
    S entered = S::none(p);
    if (s.blockRuns > 1 || s.nodes) entered = fold(entering);
    if (s.nodes) return summarize(entered);
    if (s.length < runSteps) isDense ? slideShort<true>() : slideShort<false>();
    else if constexpr (hasOrigin<Summary>) joinAboutOrigin(isDense, core, entered);
    else joinParts(isDense, core, entered);
    if (entering.marks.cuts) mendCuts();
    tile.store(shared.stages[0]);
  }

 private:
  DEVICE int64 block() const { return uint64(tile.number) * (uint32(s.usedRuns) / uint32(s.blockRuns)) + uint32(tile.run) / uint32(s.blockRuns); }
  DEVICE bool isInLane() const { return tile.isTaken() && block() < s.blocks; }
  DEVICE void output(int step, const Summary& window) const { leaving.set(step, window.result(p)); }

  template <bool isDense> DEVICE Summary total(const Run<Summary>& run) const {
    if constexpr (hasOrigin<Summary>) return totalAboutOrigin<isDense>(p, run);
    Summary all = run.template at<isDense>(p, 0);
    UNROLL for (int j = 1; j < runSteps; j++) all = all.plus(run.template at<isDense>(p, j));
    return all;
  }

  // fold sums up a run from its last cut on.
  DEVICE S fold(Run<Summary> run) const {
    run.marks.absent = run.marks.fromLastCut(runSteps);
    return {__all_sync(wholeWarp, !isUsed || run.marks.absent == 0) ? total<true>(run) : total<false>(run), run.marks.cuts != 0};
  }

  // extend returns total after some steps of a run.
  template <bool isDense = false> DEVICE Summary extend(Summary total, Run<Summary> run, int from, int to) const {
    const auto* end = run.words + to;
    NO_UNROLL for (run = run.from(from); run.words < end; run = run.from(1)) total = total.plus(run.template at<isDense>(p, 0));
    return total;
  }

  // coreOf returns the core to the last run of a block. Its ragged elements are in the next thread's run.
  DEVICE S coreOf() const {
    S core = S::none(p);
    if (const int ragged = int(s.ragged)) {
      shared.marks[thread] = leaving.marks;
      __syncthreads();
      if (isUsed && after == 0) {
        const Marks marks = shared.marks[next];
        const Run<Summary> run(shared.stages[0], next, {marks.fromLastCut(ragged)});
        const bool isDense = !s.hasMarks && run.marks.absent << (32 - ragged) == 0;
        core = {isDense ? extend<true>(core.summary, run, 0, ragged) : extend(core.summary, run, 0, ragged), marks.cuts << (32 - ragged) != 0};
      }
      __syncthreads();
    }
    return s.cores && isUsed && after == 0 && isInLane() ? core.plus(static_cast<const S*>(s.cores)[p.index(tile.lane, block(), s.blocks)]) : core;
  }

  // emit writes n outputs from a step on. Their windows have the leaving elements that follow
  // them up to step + n, then suffix and rest, and the entering ones. It returns rest with all those.
  template <int n, bool isDense> DEVICE Summary emit(int step, Summary suffix, Summary rest) const {
    Summary suffixes[n];
    UNROLL for (int j = n - 1; j >= 0; j--) suffixes[j] = j == n - 1 ? suffix : leaving.template at<isDense>(p, step + j + 1).plus(suffixes[j + 1]);
    UNROLL for (int j = 0; j < n; j++) {
      rest = rest.plus(entering.template at<isDense>(p, step + j));
      output(step + j, suffixes[j].plus(rest));
    }
    return rest;
  }

  // slideShort takes windows that are shorter than a run, and so lie within the thread's two.
  template <bool isDense> DEVICE void slideShort() const {
    if (s.length < groupSteps) emitGroups<1, isDense>();
    else emitGroups<groupSteps, isDense>();
  }

  template <int n, bool isDense> DEVICE void emitGroups() const {
    const int length = int(s.length);
    NO_UNROLL for (int step = 0; step < runSteps; step += n) {
      const Summary none = Summary::none(p), suffix = extend<isDense>(none, leaving, step + n, lesser(step + length, runSteps));
      const int ownFirst = greater(runSteps, step + n) - length;
      if constexpr (hasOrigin<Summary>) emitAboutOrigin<n, isDense>(p, leaving.from(step), entering.from(step), extend<isDense>(suffix, entering, ownFirst, step));
      else emit<n, isDense>(step, suffix, extend<isDense>(none, entering, ownFirst, step));
    }
  }

  DEVICE void joinAboutOrigin(bool isDense, const S& core, const S& entered) {
    const S middle = s.blockRuns > 1 ? between(fold(leaving), core, entered) : core;
    if (isDense && __all_sync(wholeWarp, !middle.isCut)) return emitAboutOrigin<runSteps, true>(p, leaving, entering, middle.summary);
    if (!isUsed || !tile.isTaken()) return;  // it has no origin, and would keep its warp waiting
    if (middle.isCut) leaving.marks.absent = ~0u;
    emitAboutOrigin<runSteps, false>(p, leaving, entering, middle.summary);
  }

  DEVICE void joinParts(bool isDense, const S& core, const S& entered) {
    // Suffix i is of the leaving elements from group i on.
    Summary suffixes[runSteps / groupSteps + 1];
    isDense ? findSuffixes<true>(suffixes) : findSuffixes<false>(suffixes);
    const S middle = between({suffixes[0], leaving.marks.cuts != 0}, core, entered);
    if (isDense && __all_sync(wholeWarp, !middle.isCut)) return emitRun<true>(suffixes, middle.summary);
    if (middle.isCut) {
      leaving.marks.absent = ~0u;
      UNROLL for (Summary& suffix : suffixes) suffix = Summary::none(p);
    }
    emitRun<false>(suffixes, middle.summary);
  }

  template <bool isDense> DEVICE void findSuffixes(Summary* suffixes) const {
    Summary suffix = leaving.template at<isDense>(p, runSteps - 1);
    suffixes[runSteps / groupSteps] = Summary::none(p);
    UNROLL for (int j = runSteps - 2; j >= 0; j--) {
      suffix = leaving.template at<isDense>(p, j).plus(suffix);
      if (j % groupSteps == 0) suffixes[j / groupSteps] = suffix;
    }
  }

  template <bool isDense> DEVICE void emitRun(const Summary* suffixes, Summary rest) const {
    UNROLL for (int step = 0; step < runSteps; step += groupSteps) rest = emit<groupSteps, isDense>(step, suffixes[step / groupSteps + 1], rest);
  }

  // mendCuts makes again the outputs whose windows begin at a cut in the entering run.
  DEVICE void mendCuts() const {
    Summary rest = Summary::none(p);
    NO_UNROLL for (int j = __ffs(entering.marks.cuts) - 1, until = 0; j < runSteps; j++) {
      if (entering.marks.cuts >> j & 1) seldom(), rest = Summary::none(p), until = j + int(lesser<int64>(s.length, runSteps));
      rest = rest.plus(entering.at(p, j));
      if (j < until) output(j, rest);
    }
  }

  // summarize takes the thread's run into its block's head, which is all but the tailRuns, or its tail.
  DEVICE void summarize(S span) {
    const int tail = int(s.tailRuns), inPart = after < tail ? tail - 1 - after : before, toEnd = after < tail ? after : after - tail;
    // The end of a part takes in ever larger groups of the runs before it. Each is posted once.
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
  TRAIT(runSteps, Slider<Summary>::runSteps);
  Slider<Summary>(s, shared).slide();
}

// findCores finds each block's core, but for its ragged elements. The series is the heads and tails,
// which may begin some blocks before the outputs do.
template <class Summary> DEVICE void findCores(const Sliding& s) {
  const Windows& p = s.windows;
  p.each(0, s.blocks, [&](int64 lane, int64 block) {
    const int64 end = p.positions - 2 * (s.blocks - block), first = greater<int64>(0, end - 2 * s.coreBlocks - 1);
    static_cast<Span<Summary>*>(s.cores)[p.index(lane, block, s.blocks)] = foldRange(Level<Span<Summary>>{p}, lane, first, end);
  });
}

}  // namespace

#define STATISTIC(name, Summary)                                    \
  KERNEL(slide_##name, Sliding) { slide<Summary>(p); }              \
  KERNEL(build_##name, Windows) { build(Level<Span<Summary>>{p}); } \
  KERNEL(cores_##name, Sliding) { findCores<Summary>(p); }

EACH_SUMMARY(STATISTIC)
