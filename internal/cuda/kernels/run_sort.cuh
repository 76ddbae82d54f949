// A bitonic sort of keys alone, in which a thread holds a run of 16. Between its passes through shared
// memory it takes four stages in registers, which costs far less than a shuffle for each.
#pragma once

#include "memory.cuh"

// The keys lie in runs, with a spare slot after each.
template <int threadBits> struct RunSort {
  static constexpr int threads = 1 << threadBits, runBits = 4, runSteps = 1 << runBits, size = threads * runSteps, slots = size + threads;

  uint64* keys;
  uint64 own[runSteps];

  static DEVICE int slotOf(uint32 index) { return index + index / runSteps; }

  // sort takes own, and leaves all the block's in keys. It ends with a barrier.
  DEVICE void sort() {
    UNROLL for (int half = 1; half < runSteps; half *= 2) order(2 * half - 1), merge(half / 2);
    put(threadIdx.x * runSteps, 0);
    UNROLL for (int bits = runBits + 1; 1 << bits <= size; bits++) passes(bits, true);
  }

  // sortBitonic is sort for keys that rise and then fall, of which the threads took one each in turn.
  DEVICE void sortBitonic() {
    merge(runSteps / 2);
    put(threadIdx.x, threadBits);
    passes(threadBits, false);
  }

  // countBelow returns how many of the sorted keys are less than one of them.
  DEVICE int countBelow(uint64 key) const {
    const int first = sharedAddress(keys);
    int address = first;
    UNROLL for (int leap = size / 2; leap > 0; leap /= 2) address = kept(sharedAt<uint64>(address + 8 * slotOf(leap - 1)) < key ? address + 8 * slotOf(leap) : address);
    const uint32 slots = uint32(address - first) / 8;
    return slots - slots / (runSteps + 1);
  }

 private:
  DEVICE void order(int partner) {
    UNROLL for (int j = 0; j < runSteps; j++) {
      const uint64 a = own[j], b = own[j ^ partner];
      if (j < (j ^ partner)) own[j] = lesser(a, b), own[j ^ partner] = greater(a, b);
    }
  }

  DEVICE void merge(int widest) {
    UNROLL for (int span = widest; span > 0; span /= 2) order(span);
  }

  DEVICE void put(int first, int bit) {
    UNROLL for (int j = 0; j < runSteps; j++) (keys + slotOf(first))[slotOf(j << bit)] = own[j];
    __syncthreads();
  }

  DEVICE void passes(int stages, bool startsMerge) {
    UNROLL for (int left = stages; left > 0; left -= runBits) pass(greater(0, left - runBits), lesser(left, runBits), startsMerge && left == stages);
  }

  // pass takes the keys whose indices differ in four bits from the given one up, through the stages of the lowest
  // so many. The first of a merge reads the upper half backward, which makes the two halves bitonic.
  DEVICE void pass(int bit, int stages, bool isFirst) {
    const int low = (1 << bit) - 1, first = (threadIdx.x & ~low) << runBits | (threadIdx.x & low);
    UNROLL for (int j = 0; j < runSteps; j++) {
      const bool mirrors = isFirst && j >= runSteps / 2;
      own[j] = (keys + slotOf(mirrors ? first ^ low : first))[slotOf((mirrors ? j ^ (runSteps / 2 - 1) : j) << bit)];
    }
    if (isFirst) __syncthreads();
    merge(1 << (stages - 1));
    put(first, bit);
  }
};
