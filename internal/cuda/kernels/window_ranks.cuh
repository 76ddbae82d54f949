// The k-th smallest of any stretch of the lanes, by a wavelet matrix (Claude and
// Navarro, 2012). For each bit of the keys, from the highest, it has a mask of
// where that bit is 0, and then those keys move ahead of the others.
#pragma once

#include "sort_keys.cuh"
#include "window_series.cuh"

constexpr uint64 signBit = signBitOf<float64>;

// zerosBefore counts a level's zeros before element k.
DEVICE int64 zerosBefore(const Windows& p, int64 level, int64 k) {
  int64 word = level * p.words + (k >> 6);
  return p.zerosSoFar[word] - __popcll(p.zeros[word] >> (k & 63));
}

DEVICE int64 allZeros(const Windows& p, int64 level) { return p.zerosSoFar[(level + 1) * p.words - 1]; }

// ranked returns the number of the given rank among elements first to end.
DEVICE float64 ranked(const Windows& p, int64 first, int64 end, int64 rank) {
  uint64 key = 0;
  NO_UNROLL for (int level = 0; level < p.keyBits; level++) {
    int64 before = zerosBefore(p, level, first), through = zerosBefore(p, level, end);
    if (rank < through - before) {
      first = before, end = through;
    } else {
      key |= signBit >> level, rank -= through - before;
      first += allZeros(p, level) - before, end += allZeros(p, level) - through;
    }
  }
  return fromBits<float64>(key & signBit ? key ^ signBit : ~key & ~0ull << (64 - p.keyBits));
}
