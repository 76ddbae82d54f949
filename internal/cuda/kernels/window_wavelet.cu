// Rolling quantiles of any length. A thread counts its window in a tree of summaries, and descends a wavelet matrix.
#include "prelude.cuh"

#include "line.cuh"
#include "window_ranks.cuh"
#include "window_summaries.cuh"
#include "window_tree.cuh"
#include "window_words.cuh"

using Floats = OfFloats<Quantile>;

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

KERNEL(build_counts, Windows) { build<Floats>(p); }

KERNEL(search_quantiles, Windows) {
  p.eachNew([&](int64 lane, int64 own) {
    const Bounds bounds(p, lane, own);
    const Floats window = foldRange(Level<Floats>{p}, lane, bounds.first, bounds.end);
    const int64 first = p.index(lane, bounds.first), end = p.index(lane, bounds.end);
    float64 quantile = NAN;
    if (!window.summary.hasNaN && window.count >= p.minCount) {
      quantile = quantileOf(p.fraction, window.count, [&](int64 rank) { return ranked(p, first, end, rank); });
    }
    setOutput<true>(p, lane, own, toBits(quantile));
  });
}
