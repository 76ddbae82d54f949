// What readies the masks of scans and windows.
#include "prelude.cuh"

#include "mask_rows.cuh"

// A Turning has tables of marks that follow one another, and room for each column as whole packs.
struct Turning {
  uint32* dst;
  const void* src;
  int64 first;
  int64 rows, cols;
  Divisor down, across;  // a table's tiles
  int64 tiles;
};

namespace {

// turned gives thread i of the warp bit i of every thread's word. Each round swaps the off-diagonal quarters of squares half as large.
DEVICE uint32 turned(uint32 word) {
  uint32 lower = 0xffff;
  UNROLL for (int half = 16; half > 0; half /= 2, lower ^= lower << half) {
    const uint32 other = __shfl_xor_sync(wholeWarp, word, half);
    word = threadIdx.x & half ? word & ~lower | other >> half & lower : word & lower | other << half & ~lower;
  }
  return word;
}

}  // namespace

// turn_marks gives a warp a tile of a pack by a word.
KERNEL(turn_marks, Turning) {
  constexpr int squares = packWidth<uint32>, tileCols = 64;
  const int thread = threadIdx.x % warpThreads;
  eachIndex(p.tiles * warpThreads, [&](int64 k) {
    const int64 tile = k / warpThreads, band = p.across.quotient(tile), table = p.down.quotient(band);
    const int64 col = (tile - band * p.across.value) * tileCols, pack = band - table * p.down.value;
    const int cols = int(lesser<int64>(tileCols, p.cols - col));
    uint64 words[squares];
    UNROLL for (int i = 0; i < squares; i++) {
      const int64 row = (pack * squares + i) * warpThreads + thread;
      words[i] = row < p.rows ? loadBits(p.src, p.first + (table * p.rows + row) * p.cols + col, 1, cols) : 0;
    }
    NO_UNROLL for (int done = 0; done < cols; done += warpThreads) {
      Pack<uint32, squares> column;
      UNROLL for (int i = 0; i < squares; i++) column.at[i] = turned(uint32(words[i] >> done));
      if (done + thread < cols) storeGlobal(p.dst + ((table * p.cols + col + done + thread) * p.down.value + pack) * squares, column);
    }
  });
}

struct RowMarking {
  uint64* dst;
  const uint64* given;  // or null
  MaskRows rows;
  int64 early, bits;
};

// mark_rows adds a mark to the given ones so many positions before each row's start.
KERNEL(mark_rows, RowMarking) {
  eachIndex((p.bits + 63) / 64, [&](int64 word) {
    const uint64 marks = p.rows.starts(64 * word + p.early) & ~shiftedUp(~0ull, p.bits - 64 * word);
    p.dst[word] = p.given ? marks | p.given[word] : marks;
  });
}
