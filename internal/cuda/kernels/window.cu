// Rolling windows of any bounds, and quantiles. A thread finds its window in a tree of summaries.
#include "prelude.cuh"

#include "window_summaries.cuh"
#include "window_tree.cuh"
#include "window_words.cuh"

namespace {

template <class Summary> DEVICE void roll(const Windows& p) {
  p.eachNew([&](int64 lane, int64 own) {
    const Bounds bounds(p, lane, own);
    const Summary window = foldRange<Summary>(p, lane, bounds.first, bounds.end);
    setOutput<Summary::isFloat>(p, lane, own, window.result(p, p.index(lane, bounds.first), p.index(lane, bounds.end)));
  });
}

}  // namespace

// gather leaves in starts each restart's own number, for a running maximum to spread.
KERNEL(gather, Windows) {
  p.eachNew([&](int64 lane, int64 own) {
    int64 at[windowOperands], i = p.index(lane, own);
    p.locate(at, lane, own);
    const Reading reading(p, at);
    p.x[i] = reading.x;
    if (p.y) p.y[i] = reading.y;
    if (p.starts) p.starts[i] = isMarked(p.port[windowRestart], at[windowRestart]) ? p.origin + own : 0;
    if (p.times && lane == 0) p.times[own] = static_cast<const int64*>(p.timePort.data)[p.timePort.first + (own - p.inherited) * p.timePort.step];
  });
}

// check_times lowers found[0] to 0 if a time goes back within a segment, and else to 1 more than the first position
// that a lane's last window has. It takes from found[1] the farthest that the windows of a sample go back.
KERNEL(check_times, Windows) {
  const Times times = p.timesFrom();
  const int64 first = greater<int64>(1, p.inherited);
  if (p.starts) {
    p.each(first, p.positions - first, [&](int64 lane, int64 own) {
      if (times[own] < times[own - 1] && p.starts[p.index(lane, own)] != p.origin + own) atomicMin(p.found, 0ull);
    });
  } else {
    // The first thread of a warp only reads for the second.
    const int thread = threadIdx.x % warpThreads;
    const int64 hop = gridThreads() / warpThreads * (warpThreads - 1);
    NO_UNROLL for (int64 k = first - 1 + gridThread() / warpThreads * (warpThreads - 1); k < p.positions - 1; k += hop) {
      const int64 now = times[lesser(k + thread, p.positions - 1)];
      if (now < __shfl_up_sync(wholeWarp, now, 1)) atomicMin(p.found, 0ull);
    }
  }

  const int64 samples = (p.positions - p.inherited + p.level - 1) / p.level;
  p.each(0, samples + 1, [&](int64 lane, int64 sample) {
    const int64 own = lesser(p.inherited + sample * p.level, p.positions - 1), start = Bounds(p, lane, own).first;
    const uint64 rest = highest<int64>() - (own - start);
    if (sample == samples) atomicMin(p.found, uint64(1 + start));
    if (rest < *static_cast<volatile uint64*>(p.found + 1)) atomicMin(p.found + 1, rest);
  });
}

// mark_zeros makes a level's mask, which has a word to spare. At level 0 it first makes the keys.
KERNEL(mark_zeros, Windows) {
  for (int64 k = gridThread(); k < 64 * p.words; k += gridThreads()) {
    bool isElement = k < p.lanes * p.positions;
    if (isElement && p.level == 0) p.keys[k] = keyOf(fromBits<float64>(p.x[k]));
    uint32 marks = __ballot_sync(wholeWarp, isElement && !(p.keys[k] << p.level & signBit));
    if (k % warpThreads == 0) reinterpret_cast<uint32*>(p.zeros + p.level * p.words)[k / warpThreads] = marks;
  }
}

KERNEL(partition, Windows) {
  for (int64 k = gridThread(); k < p.lanes * p.positions; k += gridThreads()) {
    int64 before = zerosBefore(p, p.level, k);
    p.nextKeys[p.keys[k] << p.level & signBit ? allZeros(p, p.level) + k - before : before] = p.keys[k];
  }
}

#define STATISTIC(name, Summary)                   \
  KERNEL(build_##name, Windows) { build<Summary>(p); } \
  KERNEL(roll_##name, Windows) { roll<Summary>(p); }

EACH_SUMMARY(STATISTIC)
STATISTIC(quantile, OfFloats<Quantile>)
