// Rolling quantiles of any length, by a wavelet matrix (Claude and Navarro, 2012) of the elements' ranks in their lanes.
// For each bit of the ranks, from the highest, it has a mask of where that bit is 0, and then those ranks move ahead of the others.
#include "prelude.cuh"

#include "line.cuh"
#include "sort_keys.cuh"
#include "window_words.cuh"

// A Row is a mask of all the lanes' positions, with a word to spare, and the marks up to the end of each word.
struct Row {
  uint64* marks;
  int64* soFar;

  DEVICE int64 before(uint64 k) const { return soFar[k / 64] - __popcll(marks[k / 64] >> k % 64); }
  DEVICE int64 among(int64 first, int64 end) const { return before(end) - before(first); }
};

// The rows of the bits follow two that mark the elements that are present, and those that are numbers.
enum { presentRow, numberRow, firstBitRow };

struct Wavelet {
  const uint64* sorted;  // the keys of each lane
  int64 *ranks, *moved;  // at first the second has the position of each key
  Row rows;
  int64 words, bits, row;
  Windows windows;

  DEVICE int64 count() const { return windows.lanes * windows.positions; }
  DEVICE Row rowAt(int64 number) const { return {rows.marks + number * words, rows.soFar + number * words}; }
  DEVICE int64 bitOf(int64 number) const { return 1ll << (bits - 1 - (number - firstBitRow)); }

  // select returns the rank in its lane of the element that has n below it among some.
  DEVICE int64 select(int64 first, int64 end, int64 n) const {
    int64 rank = 0;
    NO_UNROLL for (Row zeros = rowAt(firstBitRow), last = rowAt(firstBitRow + bits); zeros.marks < last.marks; zeros.marks += words, zeros.soFar += words) {
      const int64 before = zeros.before(first), through = zeros.before(end), all = zeros.soFar[words - 1];
      const bool isOne = n >= through - before;
      rank = 2 * rank + isOne, n -= isOne ? through - before : 0;
      first = isOne ? all + first - before : before, end = isOne ? all + end - through : through;
    }
    return rank;
  }
};

KERNEL(invert_order, Wavelet) {
  p.windows.each(0, p.windows.positions, [&](int64 lane, int64 rank) { p.ranks[p.windows.index(lane, p.moved[p.windows.index(lane, rank)])] = rank; });
}

KERNEL(mark_row, Wavelet) {
  const int64 count = p.count();
  uint32* const marks = reinterpret_cast<uint32*>(p.rowAt(p.row).marks);
  auto markEach = [&](auto isMarked) {
    eachIndex(64 * p.words, [&](uint64 k) {
      const uint32 word = __ballot_sync(wholeWarp, k < count && isMarked(k));
      if (threadIdx.x % warpThreads == 0) marks[k / warpThreads] = word;
    });
  };
  if (p.row >= firstBitRow) markEach([ranks = p.ranks, bit = p.bitOf(p.row)](int64 k) { return !(ranks[k] & bit); });
  else markEach([&](int64 k) { return p.row == presentRow ? p.windows.x[k] != vacant : !isNaN(fromBits<float64>(p.windows.x[k])); });
}

KERNEL(partition, Wavelet) {
  const Row zeros = p.rowAt(p.row);
  const int64 all = zeros.soFar[p.words - 1], bit = p.bitOf(p.row);
  eachIndex(p.count(), [&, ranks = p.ranks, moved = p.moved](int64 k) {
    const int64 rank = ranks[k], before = zeros.before(k);
    moved[rank & bit ? all + k - before : before] = rank;
  });
}

KERNEL(search_quantiles, Wavelet) {
  const Windows& w = p.windows;
  w.eachNew([&](int64 lane, int64 own) {
    const Bounds bounds(w, lane, own);
    const int64 first = w.index(lane, bounds.first), end = w.index(lane, greater(bounds.first, bounds.end)), count = p.rowAt(presentRow).among(first, end);
    float64 quantile = NAN;
    if (count > 0 && count >= w.minCount && count == p.rowAt(numberRow).among(first, end)) {
      quantile = quantileOf(w.fraction, count, [&](int64 n) { return elementOf<float64>(p.sorted[w.index(lane, p.select(first, end, n))], false); });
    }
    setOutput(w, lane, own, toBits(quantile));
  });
}
