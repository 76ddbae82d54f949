// Stable sorts of lanes of keys, each with its position if those are wanted. The arrays are
// row-major, with the lanes last. Short lanes are sorted in shared memory, and long ones a digit at a time.
#include "prelude.cuh"

#include "bitonic.cuh"
#include "sort_keys.cuh"

constexpr int rounds = 8, tileKeys = rounds * blockThreads;
constexpr int digitBits = 8, digits = 1 << digitBits, warps = blockThreads / warpThreads;
static_assert(digits == blockThreads, "a thread looks after a digit");

struct ShortSort {
  void* keys;
  int64* positions;  // null for bare keys
  int64 lanes, steps;
  int64 roomBits;  // a lane takes a power of two of a tile's places
};

struct Pass {
  void* sortedKeys;
  const void* keys;
  int64* sortedPositions;  // may be null
  const int64* positions;
  // For each lane, digit and tile, the number of keys; or, for scatter, of the lane's keys that go before those.
  int64* counts;
  int64 lanes, steps, tiles, shift;
};

namespace {

// The padding stays last, since a key's place breaks ties.
template <class Entry> DEVICE void sortShort(const ShortSort& p) {
  using K = typename Entry::Key;
  __shared__ K keys[tileKeys];
  __shared__ uint16 places[tileKeys];
  int room = 1 << p.roomBits, together = tileKeys >> p.roomBits;
  for (int64 first = int64(blockIdx.x) * together; first < p.lanes; first += int64(gridDim.x) * together) {
    auto offset = [&](int place) {
      int64 lane = first + (place >> p.roomBits), step = place & (room - 1);
      return lane < p.lanes && step < p.steps ? lane * p.steps + step : -1;
    };
    NO_UNROLL for (int place = threadIdx.x; place < tileKeys; place += blockThreads) {
      keys[place] = offset(place) < 0 ? ~K(0) : static_cast<const K*>(p.keys)[offset(place)];
    }
    __syncthreads();
    Bitonic<Entry, tileKeys>{keys, places}.sort(room);
    int64 positions[rounds];
    UNROLL for (int round = 0; round < rounds; round++) {
      int place = round * blockThreads + threadIdx.x;
      if (offset(place) < 0) continue;
      static_cast<K*>(p.keys)[offset(place)] = keys[place];
      if (Entry::hasPlace) positions[round] = p.positions[offset(places[place])];
    }
    __syncthreads();
    UNROLL for (int round = 0; round < rounds; round++) {
      int64 at = offset(round * blockThreads + threadIdx.x);
      if (Entry::hasPlace && at >= 0) p.positions[at] = positions[round];
    }
  }
}

// peersOf marks the threads of the warp that have the same digit.
DEVICE uint32 peersOf(uint32 digit) {
  uint32 others = 0;
  UNROLL for (int bit = 0; bit < digitBits; bit++) {
    int own;  // the bit in every place
    asm("bfe.s32 %0, %1, %2, 1;" : "=r"(own) : "r"(digit), "r"(bit));
    others |= __ballot_sync(wholeWarp, own) ^ own;
  }
  return ~others;
}

// A Tile is a block's part of a lane. Each warp takes consecutive keys, a round at a time.
// The last is padded with the largest key, which stays behind the others.
template <class K> struct Tile {
  int64 laneStart, first, countAt;  // countAt is for this thread's digit
  int size, shift;
  K keys[rounds];
  int ranks[rounds];  // among the warp's keys of the same digit

  DEVICE Tile(const Pass& p) : shift(p.shift) {
    uint32 lane = blockIdx.x / uint32(p.tiles), tile = blockIdx.x - lane * uint32(p.tiles);
    laneStart = lane * p.steps, first = laneStart + int64(tile) * tileKeys;
    countAt = (int64(lane) * digits + threadIdx.x) * p.tiles + tile;
    size = lesser<int64>(tileKeys, laneStart + p.steps - first);
    const K* own = static_cast<const K*>(p.keys) + first + place(0);
    UNROLL for (int round = 0; round < rounds; round++) keys[round] = has(round) ? own[round * warpThreads] : ~K(0);
  }

  DEVICE static int warp() { return threadIdx.x / warpThreads; }
  DEVICE static int place(int round) { return (warp() * rounds + round) * warpThreads + threadIdx.x % warpThreads; }
  DEVICE bool has(int round) const { return place(round) < size; }
  DEVICE int digitOf(K key) const { return key >> shift & (digits - 1); }

  // rank leaves in counts[warp][digit] how many keys of that digit the earlier warps have, and returns the tile's count of this thread's digit.
  DEVICE int rank(uint32 (&counts)[warps][digits]) {
    UNROLL for (int w = 0; w < warps; w++) counts[w][threadIdx.x] = 0;
    __syncthreads();
    uint32 earlier = (1u << threadIdx.x % warpThreads) - 1;
    UNROLL for (int round = 0; round < rounds; round++) {
      uint32 digit = digitOf(keys[round]), peers = peersOf(digit), ahead = __popc(peers & earlier), before = 0;
      // The shuffle waits for the sum, so the rounds add in order.
      if (ahead == 0) before = atomicAdd(&counts[warp()][digit], __popc(peers));
      ranks[round] = __shfl_sync(wholeWarp, before, __ffs(peers) - 1) + ahead;
    }
    __syncthreads();
    int total = 0;
    UNROLL for (int w = 0; w < warps; w++) {
      int count = counts[w][threadIdx.x];
      counts[w][threadIdx.x] = total, total += count;
    }
    return total;
  }
};

// sumOfEarlier returns the sum of the counts of the block's earlier threads.
DEVICE int sumOfEarlier(int count) {
  __shared__ int totals[warps];
  int thread = threadIdx.x % warpThreads, warp = threadIdx.x / warpThreads, sum = count;
  UNROLL for (int span = 1; span < warpThreads; span *= 2) {
    int other = __shfl_up_sync(wholeWarp, sum, span);
    if (thread >= span) sum += other;
  }
  if (thread == warpThreads - 1) totals[warp] = sum;
  __syncthreads();
  UNROLL for (int w = 0; w < warps - 1; w++) sum += w < warp ? totals[w] : 0;
  return sum - count;
}

template <class K> DEVICE void count(const Pass& p) {
  __shared__ uint32 counts[digits];
  counts[threadIdx.x] = 0;
  Tile<K> tile(p);
  __syncthreads();
  UNROLL for (K key : tile.keys) atomicAdd(counts + tile.digitOf(key), 1u);
  __syncthreads();
  p.counts[tile.countAt] = counts[threadIdx.x] - (threadIdx.x == digits - 1 ? tileKeys - tile.size : 0);
}

// scatter sorts the tile in shared memory first, so that neighbouring threads write neighbouring keys.
template <class K> DEVICE void scatter(const Pass& p) {
  __shared__ uint32 counts[warps][digits];
  __shared__ int64 moves[digits];  // from a place in the sorted tile to the result
  __shared__ uint64 sorted[tileKeys];
  Tile<K> tile(p);
  int start = sumOfEarlier(tile.rank(counts));
  UNROLL for (int w = 0; w < warps; w++) counts[w][threadIdx.x] += start;
  moves[threadIdx.x] = tile.laneStart + p.counts[tile.countAt] - start;
  __syncthreads();
  UNROLL for (int round = 0; round < rounds; round++) {
    tile.ranks[round] += counts[tile.warp()][tile.digitOf(tile.keys[round])];
    sorted[tile.ranks[round]] = tile.keys[round];
  }
  __syncthreads();
  int64 targets[rounds];
  UNROLL for (int round = 0; round < rounds; round++) {
    if (!tile.has(round)) continue;
    K key = sorted[tile.place(round)];
    targets[round] = moves[tile.digitOf(key)] + tile.place(round);
    static_cast<K*>(p.sortedKeys)[targets[round]] = key;
  }
  if (!p.sortedPositions) return;
  __syncthreads();
  UNROLL for (int round = 0; round < rounds; round++) {
    if (tile.has(round)) sorted[tile.ranks[round]] = p.positions[tile.first + tile.place(round)];
  }
  __syncthreads();
  UNROLL for (int round = 0; round < rounds; round++) {
    if (tile.has(round)) p.sortedPositions[targets[round]] = sorted[tile.place(round)];
  }
}

}  // namespace

#define SORT(K)                                                          \
  KERNEL(sort_short_##K, ShortSort) { sortShort<Bare<K>>(p); }           \
  KERNEL(sort_short_placed_##K, ShortSort) { sortShort<Placed<K>>(p); }  \
  KERNEL(count_digits_##K, Pass) { count<K>(p); }                        \
  KERNEL(scatter_digits_##K, Pass) { scatter<K>(p); }

SORT(uint32)
SORT(uint64)
