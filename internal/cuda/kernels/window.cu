// What the windows need before and after their tiles: a copy of the series, its cuts, a check of its times, and a choice among results.
#include "prelude.cuh"

#include "window_words.cuh"

// gather also sets the cuts, which begin clear, if it keeps marks.
KERNEL(gather, Windows) {
  p.each(0, p.marks ? p.inherited : 0, [&](int64 lane, int64 own) {
    if (p.marks[p.index(lane, own)]) p.cuts.set(lane, own);
  });
  p.eachNew([&](int64 lane, int64 own) {
    int64 at[windowOperands], i = p.index(lane, own);
    p.locate(at, lane, own);
    const Reading reading(p, at);
    p.x[i] = reading.x;
    if (p.y) p.y[i] = reading.y;
    if (p.marks) {
      p.marks[i] = isMarked(p.port[windowRestart], at[windowRestart]);
      if (p.marks[i]) p.cuts.set(lane, own);
    }
    if (p.times && lane == 0) p.times[own] = static_cast<const int64*>(p.timePort.data)[p.timePort.first + (own - p.inherited) * p.timePort.step];
  });
}

// find_cuts takes those from the mask, unless gather has. It leaves each word's last, for a running maximum to spread.
KERNEL(find_cuts, Windows) {
  p.each(0, (p.positions + 63) / 64, [&](int64 lane, int64 word) {
    const int64 i = lane * p.cuts.pitch + word, first = 64 * word;
    if (!p.marks) {
      int64 at[windowOperands];
      p.locate(at, lane, first);
      p.cuts.words[i] = loadBits(p.port[windowRestart].data, at[windowRestart], p.port[windowRestart].step, int(lesser<int64>(64, p.positions - first)));
    }
    p.cuts.latest[i] = p.cuts.words[i] ? first + 63 - __clzll(p.cuts.words[i]) : 0;
  });
}

// check_times lowers found[0] to 0 if a time goes back within a segment, and else to 1 more than the first position
// that a lane's last window has. It takes from found[1] the farthest that the windows of a sample go back,
// or the whole series if that is more than any tile has.
KERNEL(check_times, Windows) {
  const Times times = p.timesFrom();
  const int64 first = greater<int64>(1, p.inherited);
  auto check = [&](int64 lane, int64 own, bool goesBack) {
    if (goesBack && !(p.cuts.words && p.cuts.has(lane, own))) atomicMin(p.found, 0ull);
  };
  if (p.lanes > 1) {
    p.each(first, p.positions - first, [&](int64 lane, int64 own) { check(lane, own, times[own] < times[own - 1]); });
  } else {
    // The first thread of a warp only reads for the second.
    const int thread = threadIdx.x % warpThreads;
    const int64 hop = gridThreads() / warpThreads * (warpThreads - 1);
    NO_UNROLL for (int64 k = first - 1 + gridThread() / warpThreads * (warpThreads - 1); k < p.positions - 1; k += hop) {
      const int64 now = times[lesser(k + thread, p.positions - 1)];
      check(0, k + thread, now < __shfl_up_sync(wholeWarp, now, 1));
    }
  }

  const int64 samples = (p.positions - p.inherited + p.level - 1) / p.level;
  p.each(0, samples + 1, [&](int64 lane, int64 sample) {
    constexpr int longestTile = 1024;
    const int64 own = lesser(p.inherited + sample * p.level, p.positions - 1);
    const bool isFar = sample < samples && p.reachesBack(lane, own, own - longestTile);
    const int64 start = isFar ? own - p.positions : Bounds(p, lane, own).first;
    const uint64 rest = highest<int64>() - (own - start);
    if (sample == samples) atomicMin(p.found, uint64(1 + start));
    if (rest < *static_cast<volatile uint64*>(p.found + 1)) atomicMin(p.found + 1, rest);
  });
}

// A Padding is a copy with twice the positions, in which as many absent ones follow each segment as it has.
struct Padding {
  uint64 *x, *y;
  Cuts cuts;  // which begin clear
  Windows windows;
};

KERNEL(pad_segments, Padding) {
  const Windows& w = p.windows;
  w.each(0, 2 * w.positions, [&](int64 lane, int64 padded) {
    const int64 start = w.segmentStart(lane, padded / 2), own = padded - start, i = w.index(lane, padded, 2 * w.positions);
    const bool isElement = own < w.positions && w.segmentStart(lane, own) == start;
    uint64 x = w.srcKind < kindInt32 ? vacant : w.nothing, y = 0;
    if (isElement) {
      int64 at[windowOperands];
      w.locate(at, lane, own);
      const Reading reading(w, at);
      x = reading.x, y = reading.y;
    }
    p.x[i] = x;
    if (p.y) p.y[i] = y;
    if (own == start && (lane == 0 || p.cuts.pitch)) p.cuts.set(lane, padded);
  });
}

// A Picking has the results of other windows, among which those of the outputs are.
struct Picking {
  const uint64* results;
  Windows windows;
};

// pickEach gives each output the result at some one of so many positions.
template <class F> DEVICE void pickEach(const Picking& p, int64 positions, F positionOf) {
  const Windows& w = p.windows;
  w.eachNew([&](int64 lane, int64 own) {
    const uint64 result = p.results[w.index(lane, positionOf(lane, own), positions)];
    if (w.dstKind < kindInt32) setOutput<true>(w, lane, own, result);
    else setOutput<false>(w, lane, own, result);
  });
}

// A centered window is one of the padded copy that ends further on. One that would end past the padding has the whole segment.
KERNEL(pick_centered, Picking) {
  const Windows& w = p.windows;
  pickEach(p, 2 * w.positions, [&](int64 lane, int64 own) {
    const int64 start = w.segmentStart(lane, own), last = start + own + w.ahead;
    auto isInSegment = [&](int64 i) { return i < w.positions && w.segmentStart(lane, i) == start; };
    return isInSegment(last / 2) ? last : start - firstNearEnd(1 - w.positions, -own, [&](int64 negated) { return isInSegment(-negated); });
  });
}

// The outputs of one time share the exclusive window of the first.
KERNEL(pick_first_ties, Picking) {
  pickEach(p, p.windows.positions, [&](int64 lane, int64 own) { return firstTie(p.windows, lane, own); });
}
