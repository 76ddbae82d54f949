// Kernels that move elements without looking at them.
#include "prelude.cuh"

#include "map.cuh"

// A Transposition copies matrices whose rows are contiguous in the result,
// operand 0, and whose columns are in the source, operand 1.
struct Transposition {
  void* dst;
  const void* src;
  int64 rows, cols;
  int64 dstRowStride, srcColStride;
  int64 tiles;
  Nest<2> matrices;
};

namespace {

template <class T> DEVICE void copy(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [](const auto& place) {
    T a[width];
    place.template read<T>(1, a);
    place.template write<T>([&](int j) { return a[j]; });
  });
}

// transpose turns square tiles in shared memory, so that both sides are coalesced.
template <class T> DEVICE void transpose(const Transposition& p) {
  constexpr int side = warpThreads, warps = blockThreads / warpThreads;
  __shared__ T tile[side][side + 1];  // the extra column spreads a column over the banks
  int64 across = (p.cols + side - 1) / side, down = (p.rows + side - 1) / side;
  int x = threadIdx.x % side;
  for (int64 k = blockIdx.x; k < p.tiles; k += gridDim.x) {
    int64 col = k % across * side, row = k / across % down * side, at[2] = {};
    p.matrices.move(at, k / across / down);
    UNROLL for (int i = 0; i < side; i += warps) {
      int y = i + threadIdx.x / side;
      if (row + x < p.rows && col + y < p.cols) tile[x][y] = static_cast<const T*>(p.src)[at[1] + (col + y) * p.srcColStride + row + x];
    }
    __syncthreads();
    UNROLL for (int i = 0; i < side; i += warps) {
      int y = i + threadIdx.x / side;
      if (row + y < p.rows && col + x < p.cols) static_cast<T*>(p.dst)[at[0] + (row + y) * p.dstRowStride + col + x] = tile[y][x];
    }
    __syncthreads();
  }
}

// where takes operand 2 where the mask, operand 1, is marked, and operand 3 elsewhere.
template <class T> DEVICE void where(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [](const auto& place) {
    T a[width], b[width];
    uint32 marks = place.marks(1);
    place.template read<T>(2, a);
    place.template read<T>(3, b);
    place.template write<T>([&](int j) { return marks >> j & 1 ? a[j] : b[j]; });
  });
}

// fillMarked writes the scalar in operand 2 where operand 1 is marked, and touches no other element.
template <class T> DEVICE void fillMarked(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [&](const auto& place) {
    NO_UNROLL for (uint32 marks = place.marks(1) & ((1 << width) - 1); marks; marks &= marks - 1) {
      static_cast<T*>(p.operand[0].data)[place.offset(0, __ffs(marks) - 1)] = T(p.operand[2].value);
    }
  });
}

// take reads operand 1 at the indices in operand 2. Argument 0 is the stride of the indexed axis.
template <class T, class Index> DEVICE void take(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    const T* a = static_cast<const T*>(p.operand[1].data);
    const Index* indices = static_cast<const Index*>(p.operand[2].data);
    place.template write<T>([&](int j) {
      j = lesser(j, place.count - 1);
      return a[place.offset(1, j) + indices[place.offset(2, j)] * int64(p.argument[0])];
    });
  });
}

// oneHot writes the scalar in operand 3 where the index in operand 1 is the
// offset of operand 2, which has no storage.
template <class T, class Index> DEVICE void oneHot(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    const Index* indices = static_cast<const Index*>(p.operand[1].data);
    place.template write<T>([&](int j) {
      j = lesser(j, place.count - 1);
      return indices[place.offset(1, j)] == place.offset(2, j) ? T(p.operand[3].value) : T(0);
    });
  });
}

// marksBefore returns the number of marks before bit k of the mask in operand
// 2. Operand 3 has the running count of marks at the end of each of its words.
DEVICE int64 marksBefore(const Map& p, int64 k) {
  uint64 word = static_cast<const uint64*>(p.operand[2].data)[k >> 6];
  return static_cast<const int64*>(p.operand[3].data)[k >> 6] - __popcll(word >> (k & 63));
}

// selectMarked packs the marked elements of operand 1 into the result.
template <class T> DEVICE void selectMarked(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    uint32 marks = place.marks(2);
    if (!marks) return;
    auto a = place.template load<T>(1);
    T* out = static_cast<T*>(p.operand[0].data) + marksBefore(p, place.at[2]);
    UNROLL for (int j = 0; j < width; j++) {
      if (marks >> j & 1) *out++ = a.at[j];
    }
  });
}

}  // namespace

#define MOVE(name, body, Params, T) KERNEL(name##_##T, Params) { body<T>(p); }
#define INDEXED(name, body, Index, T) KERNEL(name##_##Index##_##T, Map) { body<T, Index>(p); }

EACH_SIZE(MOVE, copy, copy, Map)
EACH_SIZE(MOVE, transpose, transpose, Transposition)
EACH_SIZE(MOVE, where, where, Map)
EACH_SIZE(MOVE, fill_marked, fillMarked, Map)
EACH_SIZE(MOVE, select, selectMarked, Map)
EACH_SIZE(INDEXED, take, take, int32)
EACH_SIZE(INDEXED, take, take, int64)
EACH_SIZE(INDEXED, one_hot, oneHot, int32)
EACH_SIZE(INDEXED, one_hot, oneHot, int64)

// nonzero writes a row of indices for each mark of operand 2. A pack is a byte
// of the mask, and the loops are all of its axes.
KERNEL(nonzero, Map) {
  for (int64 byte = gridThread(); byte < p.packs; byte += gridThreads()) {
    uint32 marks = static_cast<const unsigned char*>(p.operand[2].data)[byte];
    if (!marks) continue;
    int64* out = static_cast<int64*>(p.operand[0].data) + marksBefore(p, 8 * byte) * p.rows.depth;
    for (; marks; marks &= marks - 1, out += p.rows.depth) {
      int64 k = 8 * byte + __ffs(marks) - 1;
      NO_UNROLL for (int i = 0; i < p.rows.depth; i++) {
        int64 outer = p.rows.loop[i].len.quotient(k);
        out[p.rows.depth - 1 - i] = k - outer * p.rows.loop[i].len.value;
        k = outer;
      }
    }
  }
}
