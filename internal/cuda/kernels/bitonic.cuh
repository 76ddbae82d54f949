// Batcher's bitonic sort of a tile in shared memory. A thread holds some
// consecutive keys in registers, and gets the others that it meets by shuffles.
#pragma once

// A Bare key serves where nobody asks where it came from.
template <class K> struct Bare {
  using Key = K;
  static constexpr bool hasPlace = false;
  K ownKey;

  DEVICE Bare(K key = 0, uint32 = 0) : ownKey(key) {}
  DEVICE K key() const { return ownKey; }
  DEVICE uint32 place() const { return 0; }
  DEVICE bool operator<(const Bare& b) const { return ownKey < b.ownKey; }
  DEVICE Bare from(int thread) const { return __shfl_sync(wholeWarp, ownKey, thread); }
};

// A Placed is a key with its place, which breaks ties.
template <class K> struct Placed {
  using Key = K;
  static constexpr bool hasPlace = true;
  K ownKey;
  uint32 ownPlace;

  DEVICE Placed(K key = 0, uint32 place = 0) : ownKey(key), ownPlace(place) {}
  DEVICE K key() const { return ownKey; }
  DEVICE uint32 place() const { return ownPlace; }
  DEVICE bool operator<(const Placed& b) const { return (ownKey < b.ownKey) | ((ownKey == b.ownKey) & (ownPlace < b.ownPlace)); }
  DEVICE Placed from(int thread) const { return {__shfl_sync(wholeWarp, ownKey, thread), __shfl_sync(wholeWarp, ownPlace, thread)}; }
};

template <> struct Placed<uint32> {
  using Key = uint32;
  static constexpr bool hasPlace = true;
  uint64 word;

  DEVICE Placed(uint32 key = 0, uint32 place = 0) : word(uint64(key) << 32 | place) {}
  DEVICE uint32 key() const { return word >> 32; }
  DEVICE uint32 place() const { return word; }
  DEVICE bool operator<(const Placed& b) const { return word < b.word; }

  DEVICE Placed from(int thread) const {
    Placed other;
    other.word = __shfl_sync(wholeWarp, word, thread);
    return other;
  }
};

template <class Entry, int size> struct Bitonic {
  static constexpr int each = size / blockThreads;

  typename Entry::Key (&keys)[size];
  uint16 (&places)[size];
  Entry own[each];

  // sort sorts each stretch of room keys, which is a power of two, and leaves in places where each
  // came from. The whole block calls it, after a barrier, and it ends with one.
  DEVICE void sort(int room) {
    const int first = threadIdx.x * each;
    UNROLL for (int j = 0; j < each; j++) own[j] = {keys[first + j], uint32(first + j)};
    UNROLL for (int half = 1; half < each; half *= 2) {
      if (half < room) orderOwn(2 * half - 1), mergeOwn(half / 2);
    }
    NO_UNROLL for (int half = 1; half * each < room; half *= 2) {
      meet<true>(2 * half - 1, half);
      NO_UNROLL for (int span = half / 2; span > 0; span /= 2) meet<false>(span, span);
      mergeOwn(each / 2);
    }
    __syncthreads();
    UNROLL for (int j = 0; j < each; j++) put(j, first + j);
    __syncthreads();
  }

 private:
  DEVICE void put(int j, int at) {
    keys[at] = own[j].key();
    if (Entry::hasPlace) places[at] = own[j].place();
  }

  DEVICE void orderOwn(int partner) {
    UNROLL for (int j = 0; j < each; j++) {
      const Entry a = own[j], b = own[j ^ partner];
      if (j < (j ^ partner) && b < a) own[j] = b, own[j ^ partner] = a;
    }
  }

  DEVICE void mergeOwn(int widest) {
    UNROLL for (int span = widest; span > 0; span /= 2) orderOwn(span);
  }

  // meet orders the thread's keys with those of another. The first step of a merge mirrors them.
  template <bool mirrors> DEVICE void meet(int partner, int upper) {
    const int thread = threadIdx.x, other = thread ^ partner;
    Entry met[each];
    if (upper < warpThreads) {
      UNROLL for (int j = 0; j < each; j++) met[j] = own[j].from(other);
    } else {
      __syncthreads();
      UNROLL for (int j = 0; j < each; j++) put(j, j * blockThreads + thread);
      __syncthreads();
      UNROLL for (int j = 0; j < each; j++) met[j] = {keys[j * blockThreads + other], places[j * blockThreads + other]};
    }
    UNROLL for (int j = 0; j < each; j++) {
      const Entry b = met[mirrors ? each - 1 - j : j];
      if ((b < own[j]) != bool(thread & upper)) own[j] = b;
    }
  }
};
