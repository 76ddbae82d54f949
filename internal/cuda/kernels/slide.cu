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
#include "slide_mean.cuh"
#include "slide_origin.cuh"

#include "window_tree.cuh"

namespace {

template <class Summary> struct Slider {
  using S = Span<Summary>;
  static constexpr int runSteps = Stage<Summary>::runSteps;

  struct Shared {
    Stage<Summary> stages[2];  // the outputs take the place of the leaving elements, which are first
    Node<S> boards[2][blockThreads], nothing;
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
    if (thread == 0) shared.nothing = {{Summary::none(p), true}};
    // It is a loop so that the PTX has the code of a load once.
    NO_UNROLL for (int leaves = !s.nodes; leaves >= 0; leaves--) {
      leaving.marks = entering.marks;
      entering.marks = tile.load(shared.stages[1 - leaves], tile.first + s.lead - leaves * s.length, int(s.usedRuns) + (leaves && s.ragged));
    }
    const S entered = s.blockRuns > 1 || s.nodes ? fold(entering) : S::none(p);
    if (s.nodes) return summarize(entered);
    s.length < runSteps ? slideShort<runSteps / 2>() : slideLong(entered);
    tile.store(shared.stages[0]);
  }

 private:
  DEVICE int64 block() const { return uint64(tile.number) * (uint32(s.usedRuns) / uint32(s.blockRuns)) + uint32(tile.run) / uint32(s.blockRuns); }
  DEVICE bool isInLane() const { return tile.isTaken() && block() < s.blocks; }

  template <bool isDense> DEVICE Summary total(const Run<Summary>& run) const {
    if constexpr (hasOrigin<Summary>) return totalAboutOrigin<isDense>(p, run);
    else if constexpr (isSame<Summary, Means>) return totalMean<isDense>(p, run);
    else return plainTotal<isDense>(p, run);
  }

  template <int n> DEVICE void emit(Form form, const Group<Summary>& group) const {
    if constexpr (hasOrigin<Summary>) inForm(form, [&](auto in) { emitAboutOrigin<n, in.value>(p, group); });
    else if constexpr (isSame<Summary, Means>) emitMeans<n>(p, form, group);
    else emitPlain<n>(p, form, group);
  }

  // fold sums up a run from its last cut on.
  DEVICE S fold(Run<Summary> run) const {
    run.marks.absent = run.marks.fromLastCut(runSteps);
    return {__all_sync(wholeWarp, !isUsed || run.marks.absent == 0) ? total<true>(run) : total<false>(run), run.marks.cuts != 0};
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
        core = {isDense ? run.template extend<true>(p, core.summary, 0, ragged) : run.extend(p, core.summary, 0, ragged), marks.cuts << (32 - ragged) != 0};
      }
      __syncthreads();
    }
    return s.cores && isUsed && after == 0 && isInLane() ? core.plus(static_cast<const S*>(s.cores)[p.index(tile.lane, block(), s.blocks)]) : core;
  }

  // slideLong takes the thread's outputs as one group.
  DEVICE void slideLong(const S& entered) {
    const S core = coreOf(), middle = s.blockRuns > 1 ? between(fold(leaving), core, entered) : core;
    leaving.marks.absent = middle.isCut ? ~0u : leaving.marks.fromLastCut(runSteps);
    const Form form = formOf(isUsed && (leaving.marks.absent | entering.marks.absent), isUsed && entering.marks.cuts);
    // An idle thread would take the slow way of an empty middle, and keep its warp waiting.
    if (isUsed && tile.isTaken()) emit<runSteps>(form, {leaving, entering, middle.summary});
  }

  // slideShort takes windows that are shorter than a run, and so lie within the thread's two, in the largest groups that they allow.
  template <int n> DEVICE void slideShort() const {
    const int length = int(s.length);
    if constexpr (n > 1) {
      if (length < n) return slideShort<n / 2>();
    }
    const Marks both = {leaving.marks.absent | entering.marks.absent << length, leaving.marks.cuts | entering.marks.cuts << length};
    const Form form = formOf(both.absent, both.cuts);
    NO_UNROLL for (int step = 0; step < runSteps; step += n) {
      const uint32 absent = both.fromLastCut(step + length);
      const Run<Summary> left(leaving.words, {absent}), entered(entering.words, {absent >> length});
      const Summary middle = form == dense ? middleOf<true>(left, entered, step, step + n) : middleOf<false>(left, entered, step, step + n);
      emit<n>(form, {left.from(step), entering.from(step), middle});
    }
  }

  // middleOf returns what the short windows of some steps share. The leaving ones past their run are among the entering.
  template <bool isDense> DEVICE Summary middleOf(Run<Summary> left, Run<Summary> entered, int first, int end) const {
    const Summary start = left.template extend<isDense>(p, Summary::none(p), end, lesser(first + int(s.length), runSteps));
    return entered.template extend<isDense>(p, start, runSteps - int(s.length), first);
  }

  // summarize takes the thread's run into its block's head, which is all but the tailRuns, or its tail.
  DEVICE void summarize(S span) {
    const int tail = int(s.tailRuns), inPart = after < tail ? tail - 1 - after : before, toEnd = after < tail ? after : after - tail;
    // The end of a part takes in ever larger groups of the runs before it. Each is posted once.
    NO_UNROLL for (int apart = 1; apart < int(s.blockRuns); apart *= 2) {
      if ((toEnd & (2 * apart - 1)) == apart) shared.boards[0][thread] = {span};
      __syncthreads();
      if (isUsed && (toEnd & (2 * apart - 1)) == 0 && apart <= inPart) span = joined(addressOf(-apart), span);
    }
    if (!isUsed || toEnd > 0 || !isInLane()) return;
    S* nodes = static_cast<S*>(s.nodes);
    nodes[p.index(tile.lane, 2 * block() + (after < tail), 2 * s.blocks)] = span;
    if (tail == 0) nodes[p.index(tile.lane, 2 * block() + 1, 2 * s.blocks)] = S::none(p);
  }

  // between takes the thread's two runs, and returns what lies between them: the block's later leaving runs, its core, and
  // its earlier entering ones. In each round of Sklansky's scan half the runs grow, and the other half in its mirror image.
  DEVICE S between(const S& left, const S& core, const S& entered) const {
    const int earlierRuns = isUsed ? before : 0, laterRuns = isUsed ? after : 0;
    const int later = kept(addressOf(0)), earlier = later + sizeof shared.boards[0], runBytes = kept(addressOf(1) - later);
    if (earlierRuns > 0) at(later - runBytes) = left;
    else at(earlier) = S::none(p);
    if (laterRuns > 0) at(earlier + runBytes) = entered;
    else at(later) = core;
    NO_UNROLL for (int half = 1; half < int(s.blockRuns); half *= 2) {
      __syncthreads();
      const int toUpperHalf = half - (earlierRuns & (2 * half - 1));
      if (toUpperHalf > laterRuns) continue;
      const bool isLower = toUpperHalf > 0;
      const int own = isLower ? later : earlier, upper = own + toUpperHalf * runBytes;
      at(own) = joined(isLower ? own : upper - runBytes, at(isLower ? upper : own));
    }
    return joined(later, at(earlier));
  }

  // addressOf returns the place on the first board of the run that is so many after the thread's.
  DEVICE int addressOf(int runs) const { return sharedAddress(shared.boards[0] + thread + runs * tile.pitch); }
  static DEVICE S& at(int address) { return sharedAt<Node<S>>(address).summary; }

  // joined puts a posted span before another. It chooses an address, which is quicker than to choose each word.
  DEVICE S joined(int address, S later) const {
    const S earlier = at(later.isCut ? sharedAddress(&shared.nothing) : address);
    return {earlier.summary.plus(later.summary), earlier.isCut};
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
