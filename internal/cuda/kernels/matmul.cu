// Matrix products, a square tile to a block.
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
  using Tile = ProductTile<T, 64>;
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
    Factor<T, Tile::rows> a(static_cast<const T*>(p.a.data) + at[1], p.rows - row, p.a.rowStride, p.a.colStride);
    Factor<T, Tile::cols> b(static_cast<const T*>(p.b.data) + at[2], p.cols - col, p.b.colStride, p.b.rowStride);
    Tile product(a, b, lesser(p.pieceLen, p.inner - done));

    int64 columns[threadCols];
    UNROLL for (int j = 0; j < threadCols; j++) columns[j] = (product.col + j) * p.dst.colStride;
    auto storeAs = [&](auto zero) {
      using Out = decltype(zero);
      const int count = int(lesser<int64>(threadCols, b.outer - product.col));
      product.store(static_cast<Out*>(p.dst.data) + at[0], p.dst.rowStride, a.outer, columns, count, [](int, Computed<T> sum) { return convert<Out>(sum); });
    };
    if (isHalf<T> && p.pieces > 1) storeAs(Computed<T>{});
    else storeAs(T{});
  }
}

}  // namespace

#define MATMUL(name, T) KERNEL(name##_##T, Product) { multiply<T>(p); }

EACH_ELEMENT(MATMUL, matmul)
