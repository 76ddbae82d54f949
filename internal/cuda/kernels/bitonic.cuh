// Batcher's bitonic sort, in shared memory.
#pragma once

// sortBitonic sorts each stretch of room keys, which is a power of two, with their places.
// Those break ties. The whole block calls it, after a barrier, and it ends with one.
template <class K, int size> DEVICE void sortBitonic(K (&keys)[size], uint16 (&places)[size], int room) {
  NO_UNROLL for (int half = 1; half < room; half *= 2) {
    NO_UNROLL for (int span = half; span > 0; span /= 2) {
      int partner = span == half ? 2 * half - 1 : span;  // the first step of a merge mirrors
      UNROLL for (int round = 0; round < size / 2 / blockThreads; round++) {
        int pair = round * blockThreads + threadIdx.x, low = pair + (pair & -span), high = low ^ partner;
        K a = keys[low], b = keys[high];
        uint16 i = places[low], j = places[high];
        if (a > b || (a == b && i > j)) keys[low] = b, keys[high] = a, places[low] = j, places[high] = i;
      }
      __syncthreads();
    }
  }
}
