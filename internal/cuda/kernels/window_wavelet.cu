// Rolling quantiles of any length. The lanes are cut into overlapping stretches of a few windows, so that work grows with the
// logarithm of the window. Each stretch has a wavelet matrix (Claude and Navarro, 2012) of the ranks of its elements: for each
// bit of those, from the highest, a row marks where it is 0, and then the marked ranks move ahead of the others.
#include "prelude.cuh"

#include "line.cuh"
#include "sort_keys.cuh"
#include "window_words.cuh"

// A warp takes a share of a stretch, in turns of a word.
constexpr int turns = 16, shareSteps = turns * warpThreads;

// A Word of a row has 32 marks and, after a scan, the number of those in the words before it.
struct alignas(8) Word {
  uint32 marks, earlier;

  // marksBefore takes a place that lies in the word.
  DEVICE uint32 marksBefore(uint32 place) const { return earlier + __popc(__funnelshift_r(0, marks, place)); }
};

// A Row has a word to spare.
struct Row {
  Word* words;

  DEVICE uint32 marksBefore(uint32 place) const { return Word(words[place / 32]).marksBefore(place); }
  DEVICE uint32 marksAmong(uint32 first, uint32 end) const { return marksBefore(end) - marksBefore(first); }
};

// The rows of the bits follow two that mark the elements that are present, and those that are numbers.
enum { presentRow, numberRow, firstBitRow };

struct Wavelet {
  uint64 *keys, *sorted;
  uint32 *ranks, *moved;  // equal keys have one rank
  Word* rows;             // by row, and then by stretch
  int64 stretches;        // of all the lanes
  int64 laneStretches;
  int64 steps, outputs;   // of a stretch; the first are whole shares
  int64 farthest;         // that a window starts before its own position
  int64 bits, row;
  Windows windows;

  DEVICE int64 rowWords() const { return steps / 32 + 1; }
  DEVICE uint32 bitOfRow() const { return 1u << (bits - 1 - (row - firstBitRow)); }
};

namespace {

// A Share is a thread's place among the steps, or the outputs, of a stretch. Whole warps may have none.
struct Share {
  const Wavelet& p;
  int64 stretch;
  uint32 first;  // the thread's place in the first turn

  DEVICE Share(const Wavelet& wavelet, int64 count) : p(wavelet) {
    const uint32 warp = gridThread() / warpThreads, shares = (count + shareSteps - 1) / shareSteps;
    stretch = warp / shares, first = warp % shares * shareSteps + threadIdx.x % warpThreads;
  }

  DEVICE bool isTaken() const { return stretch < p.stretches; }
  DEVICE int64 lane() const { return stretch / p.laneStretches; }
  DEVICE int64 firstOutput() const { return p.windows.inherited + stretch % p.laneStretches * p.outputs; }
  DEVICE int64 origin() const { return greater<int64>(0, firstOutput() - p.farthest); }
  DEVICE Row row(int64 number) const { return {p.rows + (number * p.stretches + stretch) * p.rowWords()}; }

  // start and own return where an array has the stretch, and the thread's first step.
  template <class T> DEVICE T* start(T* array) const { return array + stretch * p.steps; }
  template <class T> DEVICE T* own(T* array) const { return start(array) + first; }

  // mark sets the share's words of a row. Their counts are their own, for the scan.
  template <class F> DEVICE void mark(int64 number, F isMarked) const {
    uint32 marks = 0;
    UNROLL for (int turn = 0; turn < turns; turn++) {
      const uint32 word = __ballot_sync(wholeWarp, isMarked(turn));
      marks = first % warpThreads == turn ? word : marks;
    }
    if (first % warpThreads < turns) row(number).words[first / 32 + first % warpThreads] = {marks, uint32(__popc(marks))};
  }
};

// A Descent seeks the rank of the element that has so many below it, among some places of a row.
struct Descent {
  Row row;
  int rowsLeft;
  uint32 first, end, below, rank;

  // finish returns that. On the way it leaves in next, if that is given, the search for the element above, unless that is equal.
  DEVICE uint32 finish(const Wavelet& p, Descent* next = nullptr) {
    const int64 rowHop = p.stretches * p.rowWords(), spareWord = p.rowWords() - 1;
    NO_UNROLL while (rowsLeft > 0) {
      const uint32 before = row.marksBefore(first), through = row.marksBefore(end), zeros = through - before, all = row.words[spareWord].earlier;
      row.words += rowHop, rowsLeft--, rank *= 2;
      const Descent ones = {row, rowsLeft, all + first - before, all + end - through, below - zeros, rank + 1};
      if (next && below + 1 == zeros && ones.first < ones.end) seldom(), *next = ones, next->below = 0;
      if (below >= zeros) *this = ones;
      else first = before, end = through;
    }
    return rank;
  }
};

}  // namespace

// key_stretches leaves the keys twice, for one copy to be sorted. The stretch is padded with absent elements.
KERNEL(key_stretches, Wavelet) {
  const Share share(p, p.steps);
  if (!share.isTaken()) return;
  const Windows& w = p.windows;
  const int64 lane = share.lane();
  int64 position = share.origin() + share.first, at[windowOperands];
  w.locate(at, lane, position);
  uint64 *key = share.own(p.keys), *copy = share.own(p.sorted);
  uint32 present = 0, numbers = 0;  // a bit for each turn
  NO_UNROLL for (int turn = 0; turn < turns; turn++, position += warpThreads, key += warpThreads, copy += warpThreads) {
    const uint64 word = position < w.positions ? Reading::of(w, lane, position, at).x : vacant;
    *key = *copy = keyOf(fromBits<float64>(word));
    present |= (word != vacant) << turn, numbers |= !isNaN(fromBits<float64>(word)) << turn;
    UNROLL for (int i = 0; i < windowOperands; i++) at[i] += warpThreads * w.port[i].step;
  }
  share.mark(presentRow, [&](int turn) { return present & 1 << turn; });
  share.mark(numberRow, [&](int turn) { return numbers & 1 << turn; });
}

KERNEL(rank_keys, Wavelet) {
  const Share share(p, p.steps);
  if (!share.isTaken()) return;
  const uint64 *const sorted = share.start(p.sorted), *found[turns];
  uint64 keys[turns];
  UNROLL for (int turn = 0; turn < turns; turn++) keys[turn] = share.own(p.keys)[turn * warpThreads], found[turn] = sorted;
  NO_UNROLL for (uint32 left = p.steps; left > 1; left -= left / 2) {
    UNROLL for (int turn = 0; turn < turns; turn++) {
      const uint64* const later = found[turn] + left / 2;
      found[turn] = later[-1] < keys[turn] ? later : found[turn];
    }
  }
  UNROLL for (int turn = 0; turn < turns; turn++) share.own(p.ranks)[turn * warpThreads] = uint32(found[turn] - sorted);
}

KERNEL(mark_row, Wavelet) {
  const Share share(p, p.steps);
  if (share.isTaken()) share.mark(p.row, [ranks = share.own(p.ranks), bit = p.bitOfRow()](int turn) { return !(ranks[turn * warpThreads] & bit); });
}

KERNEL(partition, Wavelet) {
  const Share share(p, p.steps);
  if (!share.isTaken()) return;
  const Row zeros = share.row(p.row), own = {zeros.words + share.first / 32};
  const uint32 all = zeros.words[p.rowWords() - 1].earlier, bit = p.bitOfRow();
  uint32 ranks[turns], places[turns];
  UNROLL for (int turn = 0; turn < turns; turn++) {
    const uint32 before = own.marksBefore(turn * warpThreads + share.first % warpThreads);
    ranks[turn] = share.own(p.ranks)[turn * warpThreads];
    places[turn] = ranks[turn] & bit ? all + share.first + turn * warpThreads - before : before;
  }
  UNROLL for (int turn = 0; turn < turns; turn++) share.start(p.moved)[places[turn]] = ranks[turn];
}

KERNEL(search_quantiles, Wavelet) {
  const Share share(p, p.outputs);
  if (!share.isTaken()) return;
  const Windows& w = p.windows;
  const int64 lane = share.lane(), origin = share.origin(), start = share.firstOutput() + share.first;
  const int64 stop = lesser(start + shareSteps, lesser(share.firstOutput() + p.outputs, w.positions));
  NO_UNROLL for (int64 own = start; own < stop; own += warpThreads) {
    const Bounds bounds(w, lane, own);
    const uint32 first = bounds.first - origin, end = greater(bounds.first, bounds.end) - origin, count = share.row(presentRow).marksAmong(first, end);
    float64 quantile = NAN;
    if (count > 0 && count >= w.minCount && count == share.row(numberRow).marksAmong(first, end)) {
      const QuantilePlace place(w.fraction, count);
      Descent lower = {share.row(firstBitRow), int(p.bits), first, end, uint32(place.rank), 0}, upper = {};
      const uint32 rank = place.way > 0 ? lower.finish(p, &upper) : lower.finish(p);
      quantile = place.value([&](int above) { return elementOf<float64>(share.start(p.sorted)[above && upper.end ? upper.finish(p) : rank], false); });
    }
    setOutput(w, lane, own, toBits(quantile));
  }
}
