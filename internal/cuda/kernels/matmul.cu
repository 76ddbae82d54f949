// Matrix products, a square tile to a block.
#include "prelude.cuh"

#include "memory.cuh"
#include "product.cuh"

struct Matrix {
  void* data;
  int64 rowStride, colStride;
};

// The inner axis is cut into pieces. If there are several, dst holds a whole
// product for each, in the Computed type, for a reduction to add up.
struct Product {
  Matrix dst, a, b;
  int64 rows, cols, inner;
  int64 tiles;  // of one piece
  int64 pieces, pieceLen, pieceStride;
  Nest<3> batches;
};

namespace {

template <class T> DEVICE void multiply(const Product& p) {
  using Tile = ProductTile<Computed<T>, 64>;
  int64 across = (p.cols + Tile::cols - 1) / Tile::cols, down = (p.rows + Tile::rows - 1) / Tile::rows;
  for (int64 task = blockIdx.x; task < p.tiles * p.pieces; task += gridDim.x) {
    int64 piece = task / p.tiles, tile = task - piece * p.tiles, done = piece * p.pieceLen;
    int64 col = tile % across * Tile::cols, row = tile / across % down * Tile::rows;
    int64 at[3] = {
        piece * p.pieceStride + row * p.dst.rowStride + col * p.dst.colStride,
        row * p.a.rowStride + done * p.a.colStride,
        done * p.b.rowStride + col * p.b.colStride,
    };
    p.batches.move(at, tile / across / down);
    Factor<T> a = {static_cast<const T*>(p.a.data) + at[1], p.rows - row, p.a.rowStride, p.a.colStride};
    Factor<T> b = {static_cast<const T*>(p.b.data) + at[2], p.cols - col, p.b.colStride, p.b.rowStride};

    Tile(a, b, lesser(p.pieceLen, p.inner - done)).each(a.outer, b.outer, [&](int i, int j, Computed<T> sum) {
      int64 place = at[0] + i * p.dst.rowStride + j * p.dst.colStride;
      if (isHalf<T> && p.pieces > 1) static_cast<Computed<T>*>(p.dst.data)[place] = sum;
      else static_cast<T*>(p.dst.data)[place] = convert<T>(sum);
    });
  }
}

}  // namespace

#define MATMUL(name, T) KERNEL(name##_##T, Product) { multiply<T>(p); }

EACH_ELEMENT(MATMUL, matmul)
