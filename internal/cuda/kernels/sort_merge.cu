// A merge sort of lanes of bare 8-byte keys. The arrays are row-major, with the lanes last.
#define BLOCK_THREADS 128
#include "prelude.cuh"

#include "run_sort.cuh"

struct Merging {
  uint64* merged;
  const uint64* keys;
  int64 steps, tiles;  // of a lane
  int64 sortedSteps;   // the keys are in order within each so many
};

namespace {

using Sort = RunSort<7>;
static_assert(Sort::threads == blockThreads);

// A Tile is a block's part of a lane of the result. The last is padded with the largest key.
struct Tile {
  static constexpr uint64 padding = ~0ull;

  int64 laneStart, first;
  int count;

  DEVICE explicit Tile(const Merging& p) {
    const uint32 lane = blockIdx.x / uint32(p.tiles);
    laneStart = lane * p.steps, first = int64(blockIdx.x - lane * uint32(p.tiles)) * Sort::size;
    count = int(lesser<int64>(Sort::size, p.steps - first));
  }

  static DEVICE int place(int turn) { return turn * blockThreads + threadIdx.x; }

  DEVICE void store(const Merging& p, const Sort& sort) const {
    uint64* const to = p.merged + laneStart + first + threadIdx.x;
    const uint64* const from = sort.keys + Sort::slotOf(threadIdx.x);
    UNROLL for (int turn = 0; turn < Sort::runSteps; turn++) {
      if (place(turn) < count) to[turn * blockThreads] = from[Sort::slotOf(turn * blockThreads)];
    }
  }
};

}  // namespace

KERNEL(sort_tiles, Merging) {
  __shared__ uint64 slots[Sort::slots];
  Sort sort{slots};
  const Tile tile(p);
  const uint64* const from = p.keys + tile.laneStart + tile.first + threadIdx.x;
  UNROLL for (int turn = 0; turn < Sort::runSteps; turn++) sort.own[turn] = tile.place(turn) < tile.count ? from[turn * blockThreads] : tile.padding;
  sort.sort();
  tile.store(p, sort);
}

// merge_pairs finds by a merge path what a tile takes of two sorted lists. With the second backward, those keys are bitonic.
KERNEL(merge_pairs, Merging) {
  __shared__ uint64 slots[Sort::slots];
  __shared__ int taken[2];  // of the first list, before the tile and through it
  Sort sort{slots};
  const Tile tile(p);
  const int64 pair = tile.first & -2 * p.sortedSteps;
  const int before = int(tile.first - pair), both = int(lesser(2 * p.sortedSteps, p.steps - pair)), firstCount = lesser(both, int(p.sortedSteps));
  const uint64 *const first = p.keys + tile.laneStart + pair, *const second = first + firstCount;
  if (threadIdx.x < 2) {
    const int merged = before + threadIdx.x * tile.count;
    taken[threadIdx.x] = int(firstFailing(greater(0, merged - (both - firstCount)), lesser(merged, firstCount), [&](int64 i) { return first[i] <= second[merged - 1 - i]; }));
  }
  __syncthreads();
  const int rising = taken[1] - taken[0], falling = Sort::size - (tile.count - rising);
  const uint64 *const up = first + taken[0] + threadIdx.x, *const down = second + (before - taken[0]) + (Sort::size - 1 - int(threadIdx.x));
  UNROLL for (int turn = 0; turn < Sort::runSteps; turn++) {
    sort.own[turn] = tile.padding;
    if (tile.place(turn) < rising) sort.own[turn] = up[turn * blockThreads];
    if (tile.place(turn) >= falling) sort.own[turn] = down[-turn * blockThreads];
  }
  sort.sortBitonic();
  tile.store(p, sort);
}
