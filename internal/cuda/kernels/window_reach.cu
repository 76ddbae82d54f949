// Rolling windows of varying length, from the blocks of window_blocks.cuh.
//
// A tile has the outputs of a stretch, or of two if they fit, and the elements where their windows start. A thread leaves the suffixes
// of a run of those in shared memory, and then joins one of them to the prefix of each output in a run. So all do the same
// work, however uneven the times. What the blocks have beyond the tile is carried in from an earlier pass. Nothing is subtracted.
#include "window_carries.cuh"

#include "window_centered.cuh"

namespace {

// Elements are a run in registers, with its marks.
template <class Summary> struct Elements {
  static constexpr int runSteps = Stage<Summary>::runSteps;

  typename Summary::Word x[runSteps], y[runSteps];
  Marks marks;
  bool isDense, isPlain;  // whether the whole warp has nothing absent, and no cut either. All forms give the same bits

  DEVICE Elements(const Run<Summary>& run, bool isUsed) : marks(run.marks), isDense(__all_sync(wholeWarp, !isUsed || marks.absent == 0)) {
    isPlain = isDense & __all_sync(wholeWarp, marks.cuts == 0);
    UNROLL for (int j = 0; j < runSteps; j++) x[j] = run.x(j), y[j] = run.y(j);
  }

  // scan gives each step's summary from the last cut on, or backward up to the next one.
  template <bool isBackward, class F> DEVICE void scan(const Windows& p, const Summary& carried, F visit) const {
    if (isPlain) scanAs<isBackward, true, false>(p, carried, visit);
    else if (isDense) scanAs<isBackward, true, true>(p, carried, visit);
    else scanAs<isBackward, false, true>(p, carried, visit);
  }

  // fold returns the summary of the steps from the last cut on, or backward of those before the first.
  template <bool isBackward> DEVICE Span<Summary> fold(const Windows& p) const {
    Summary total = Summary::of(p, true, x[0], y[0]);
    if (isPlain) {
      UNROLL for (int j = 1; j < runSteps; j++) total = total.plus(Summary::of(p, true, x[j], y[j]));
    } else {
      const uint32 wanted = kept(isBackward ? ~marks.absent & (marks.cuts - 1) & ~marks.cuts : ~marks.fromLastCut(runSteps));
      total = Summary::none(p);
      UNROLL for (int j = 0; j < runSteps; j++) {
        if (wanted & 1 << j) seldom(), total = total.plus(Summary::of(p, true, x[j], y[j]));
      }
    }
    return {total, marks.cuts != 0};
  }

 private:
  template <bool isBackward, bool dense, bool hasCuts, class F> DEVICE void scanAs(const Windows& p, Summary total, F visit) const {
    const uint32 cuts = kept(marks.cuts), absent = kept(marks.absent);
    UNROLL for (int turn = 0; turn < runSteps; turn++) {
      const int j = isBackward ? runSteps - 1 - turn : turn;
      if (hasCuts && cuts & 1 << (j + isBackward)) seldom(), total = Summary::none(p);
      const Summary own = Summary::of(p, dense || !kept(absent & 1 << j), x[j], y[j]);
      visit(j, total = isBackward ? own.plus(total) : total.plus(own));
    }
  }
};

template <class Full> struct Reacher {
  using Summary = Narrowed<Full>;
  using Word = typename Summary::Word;
  using S = Span<Summary>;
  static constexpr int runSteps = Stage<Summary>::runSteps;
  static constexpr bool isNarrowed = !isSame<Summary, Full>;

  union Shared {
    struct {
      Stage<Summary> stages[2];  // the outputs take the place of the first
      S boards[2][blockThreads];
      uint32 ties[blockThreads];
    };
    typename Suffixes<Summary>::Shared suffixes;
  };

  const Reaching& r;
  const Sliding& s = r.sliding;
  const Windows& p = s.windows;
  Shared& shared;
  const Tile<Summary> tile{s};
  const int thread = threadIdx.x;
  const int64 lane = tile.isTaken() ? tile.lane : 0;
  Stretch<Summary> stretch{r, lane, 2 * int64(tile.number), 2};

  DEVICE Reacher(const Reaching& reaching, Shared& memory) : r(reaching), shared(memory) {}

  // run takes a pair of stretches. Where the lanes of a tile differ, each warp has them all, and so the votes agree.
  DEVICE void run() {
    const int tiles = __all_sync(wholeWarp, stretch.fits(s)) ? 1 : 2;
    NO_UNROLL for (int i = 0; i < tiles; i++) {
      if (tiles > 1) __syncthreads(), stretch = {r, lane, 2 * int64(tile.number) + i, 1};
      roll();
    }
  }

 private:
  DEVICE void roll() {
    const int firstNew = int(greater<int64>(stretch.outputs.first, lesser<int64>(stretch.outputs.end, p.inherited - stretch.start)));
    if (__all_sync(wholeWarp, firstNew == stretch.outputs.end)) return;

    Marks loaded[2];
    // It is a loop so that the PTX has the code of a load once.
    NO_UNROLL for (int enters = 0; enters < 2; enters++) {
      loaded[0] = loaded[1];
      loaded[1] = tile.load(shared.stages[enters], enters ? stretch.start + s.lead : stretch.leavingStart, enters ? stretch.runs() : stretch.leavingRuns);
    }
    const bool hasOutputs = tile.run < stretch.runs(), hasLeaving = tile.run < stretch.leavingRuns;
    const BlockMarks marks = hasOutputs ? marksFrom(stretch.start) : BlockMarks{};
    const Elements<Summary> leaving({shared.stages[0], thread, {loaded[0].absent, hasLeaving ? marksFrom(stretch.leavingStart).opens : 0u}}, hasLeaving);
    Elements<Summary> entering({shared.stages[1], thread, {loaded[1].absent | marks.outside, marks.cuts}}, hasOutputs);
    Starts stored[runSteps / Starts::steps] = {};
    if (hasOutputs && r.blocks.starts) r.blocks.getStarts(stored, lane, stretch.opening >> r.blocks.partBits, ownFirst());

    S head = leaving.template fold<true>(p), tail = entering.template fold<false>(p);
    carryAcrossRuns(head, tail);

    const Suffixes<Summary> suffixes(shared.suffixes, tile);
    const int own = suffixes.addressOf((uint32(stretch.leavingStart) + tile.run * runSteps) % startPeriod);
    __syncthreads();
    if (thread == 0) suffixes.set(suffixes.nothing, Summary::none(p));
    if (hasLeaving) leaving.template scan<true>(p, head.summary, [&](int j, const Summary& suffix) { suffixes.set(own + j * suffixes.stepBytes, suffix); });
    __syncthreads();
    bool mayOverflow = false;
    if (hasOutputs) {
      uint32 starts[runSteps];
      if (r.blocks.starts) {
        UNROLL for (int j = 0; j < runSteps; j++) starts[j] = stored[j / Starts::steps].at(j % Starts::steps);
      } else {
        findCenteredStarts(starts, p, lane, ownFirst());
      }
      entering.template scan<false>(p, tail.summary, [&](int j, const Summary& prefix) {
        const Summary window = suffixes.at(suffixes.addressOf(starts[j])).plus(prefix);
        entering.x[j] = fromBits<Word>(window.result(p));
        if constexpr (isNarrowed) mayOverflow |= !isfinite(window.summary.sum);
      });
    }
    __syncthreads();
    const Run<Summary> results(shared.stages[0], thread, {});
    UNROLL for (int j = 0; j < runSteps; j++) results.words[j] = entering.x[j];
    if (mayOverflow) mendOverflows(results.words);
    if (p.exclusive) shareAmongTies(results.words, marks.ties);
    tile.store(shared.stages[0], stretch.start - p.inherited, tile.isTaken() ? Range{firstNew, stretch.outputs.end} : Range{});
  }

  DEVICE int64 ownFirst() const { return stretch.start + tile.run * runSteps; }
  DEVICE const Carry<Summary>& carry(int64 boundary) const { return static_cast<const Carry<Summary>*>(r.carries)[p.index(lane, boundary, r.blocks.stretches + 1)]; }

  // marksFrom returns those of the thread's run, if the tile's first is at a position.
  DEVICE BlockMarks marksFrom(int64 position) const {
    const uint64 first = position + tile.run * runSteps;
    const BlockMarks word = r.blocks.marksAt(lane, first);
    auto own = [&](uint16 bits) -> uint16 { return runSteps == markedSteps ? bits : bits >> first % markedSteps & ((1 << runSteps) - 1); };
    return {own(word.opens), own(word.cuts), own(word.outside), own(word.ties)};
  }

  // carryAcrossRuns takes what the thread's runs have of the blocks before and after them. It leaves what its last suffix has after the
  // one, and its first prefix before the other. In each round of Sklansky's scan half the runs grow, and the other half in its mirror image.
  DEVICE void carryAcrossRuns(S& head, S& tail) const {
    S *const heads = shared.boards[0] + thread, *const tails = shared.boards[1] + thread;
    auto carried = [&](const Node<Summary>& node) { return S{r.carries ? node.summary : Summary::none(p), true}; };
    if (tile.run + 1 >= stretch.leavingRuns) *heads = carried(carry(stretch.closing).suffix);
    if (tile.run > 0 && tile.run < stretch.leavingRuns) heads[-tile.pitch] = head;
    if (tile.run == 0) *tails = carried(carry(stretch.opening).prefix);
    if (tile.run + 1 < tile.runs()) tails[tile.pitch] = tail;
    // Addresses that are kept spare each round its multiplications.
    const int runBytes = kept(int(tile.pitch * sizeof(S))), runs = kept(tile.runs());
    const int ownHead = kept(sharedAddress(heads)), ownTail = ownHead + sizeof shared.boards[0], firstHead = kept(ownHead - tile.run * runBytes);
    auto at = [](int address) -> S& { return sharedAt<S>(address); };
    UNROLL for (int half = 1; half < blockThreads && half < runs; half *= 2) {
      __syncthreads();
      const bool isLater = tile.run & half;
      const int own = isLater ? ownTail : ownHead;
      if (at(own).isCut) continue;
      const int middle = firstHead + (tile.run & -2 * half | half) * runBytes, pivot = isLater ? middle + int(sizeof shared.boards[0]) - runBytes : middle;
      at(own) = {at(isLater ? pivot : own).summary.plus(at(isLater ? own : pivot).summary), at(pivot).isCut};
    }
    __syncthreads();
    head = *heads, tail = *tails;
  }

  // mendOverflows sums up again, whole, each window whose narrowed summary gave no result.
  DEVICE void mendOverflows(Word* results) const {
    NO_UNROLL for (int j = 0; j < runSteps; j++) {
      const int step = tile.run * runSteps + j;
      if (toBits(results[j]) != vacant || step < stretch.outputs.first || step >= stretch.outputs.end) continue;
      const Bounds window(p, lane, stretch.start + step);
      results[j] = fromBits<Word>(fold<Full>(r, lane, window.first, window.end).result(p));
    }
  }

  // shareAmongTies gives each output the result of the first that has its time. Those that lie across a boundary get its own.
  DEVICE void shareAmongTies(Word* results, uint32 ties) const {
    const int64 first = stretch.start + stretch.outputs.first;
    if (tile.run == 0) ties &= ~1u << stretch.outputs.first;
    NO_UNROLL for (int64 number = stretch.opening; r.carries && number <= stretch.closing; number += stretch.closing - stretch.opening) {
      const Boundary& boundary = r.blocks.boundary(lane, number);
      const uint64 step = greater(first, boundary.firstTie) - ownFirst();
      if (boundary.firstTie < boundary.output && step < runSteps) results[step] = fromBits<Word>(carry(number).tied);
    }
    shared.ties[thread] = ties | ~0u << runSteps;
    __syncthreads();
    if (ties & 1) {
      int source = thread - tile.pitch;
      NO_UNROLL while (shared.ties[source] == ~0u) source -= tile.pitch;
      results[0] = Run<Summary>(shared.stages[0], source, {}).x(31 - __clz(~shared.ties[source]));
    }
    NO_UNROLL for (ties &= ~1u; ties; ties &= ties - 1) results[__ffs(ties) - 1] = results[__ffs(ties) - 2];
  }
};

template <class Summary> DEVICE void reach(const Reaching& r) {
  __shared__ typename Reacher<Summary>::Shared shared;
  TRAIT(runSteps, Reacher<Summary>::runSteps);
  Reacher<Summary>(r, shared).run();
}

}  // namespace

#define STATISTIC(name, Summary)                        \
  KERNEL(reach_##name, Reaching) { reach<Summary>(p); } \
  KERNEL(carry_##name, Reaching) { findCarries<Summary>(p); }

EACH_SUMMARY(STATISTIC)
