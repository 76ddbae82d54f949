// Matrix products. A block makes a square tile of the result from slabs of the
// factors in shared memory, and each thread a small square of it in registers.
#include "prelude.cuh"

#include "memory.cuh"
#include "operators.cuh"

struct Matrix {
  void* data;
  int64 rowStride, colStride;
};

struct Product {
  Matrix dst, a, b;
  int64 rows, cols, inner;
  int64 tiles;
  Nest batches;
};

namespace {

constexpr int tileSide = 64, slabDepth = 16, threadSide = 4;
constexpr int sideThreads = tileSide / threadSide;
static_assert(sideThreads * sideThreads == blockThreads, "a block is a square of threads");

// A slab is indexed by the inner axis first. The extra column spreads a column over the banks.
template <class T> using Slab = Computed<T>[slabDepth][tileSide + 1];

// loadSlab follows whichever axis is nearer to contiguous, and pads with zeros.
template <class T>
DEVICE void loadSlab(Slab<T>& slab, const T* first, int64 outerStride, int64 innerStride, int64 outer, int64 inner) {
  bool byInner = innerStride < outerStride;
  UNROLL for (int done = 0; done < slabDepth * tileSide; done += blockThreads) {
    int cell = done + threadIdx.x;
    int i = byInner ? cell / slabDepth : cell % tileSide, k = byInner ? cell % slabDepth : cell / tileSide;
    slab[k][i] = i < outer && k < inner ? widen(first[i * outerStride + k * innerStride]) : 0;
  }
}

template <class T> DEVICE T multiplyAdd(T a, T b, T sum) { return Add::apply(Multiply::apply(a, b), sum); }
DEVICE float32 multiplyAdd(float32 a, float32 b, float32 sum) { return fmaf(a, b, sum); }
DEVICE float64 multiplyAdd(float64 a, float64 b, float64 sum) { return fma(a, b, sum); }

template <class T> DEVICE void multiply(const Product& p) {
  __shared__ Slab<T> left, right;
  int64 across = (p.cols + tileSide - 1) / tileSide, down = (p.rows + tileSide - 1) / tileSide;
  int x = threadIdx.x % sideThreads, y = threadIdx.x / sideThreads;
  for (int64 tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
    int64 col = tile % across * tileSide, row = tile / across % down * tileSide, at[3] = {};
    p.batches.move(at, tile / across / down);
    const T* a = static_cast<const T*>(p.a.data) + at[1] + row * p.a.rowStride;
    const T* b = static_cast<const T*>(p.b.data) + at[2] + col * p.b.colStride;

    Computed<T> sums[threadSide][threadSide] = {};
    for (int64 done = 0; done < p.inner; done += slabDepth) {
      loadSlab(left, a + done * p.a.colStride, p.a.rowStride, p.a.colStride, p.rows - row, p.inner - done);
      loadSlab(right, b + done * p.b.rowStride, p.b.colStride, p.b.rowStride, p.cols - col, p.inner - done);
      __syncthreads();
      NO_UNROLL for (int k = 0; k < slabDepth; k++) {
        UNROLL for (int i = 0; i < threadSide; i++) {
          UNROLL for (int j = 0; j < threadSide; j++) {
            sums[i][j] = multiplyAdd(left[k][y + i * sideThreads], right[k][x + j * sideThreads], sums[i][j]);
          }
        }
      }
      __syncthreads();
    }

    T* dst = static_cast<T*>(p.dst.data) + at[0];
    UNROLL for (int i = 0; i < threadSide; i++) {
      UNROLL for (int j = 0; j < threadSide; j++) {
        int64 r = row + y + i * sideThreads, c = col + x + j * sideThreads;
        if (r < p.rows && c < p.cols) dst[r * p.dst.rowStride + c * p.dst.colStride] = convert<T>(sums[i][j]);
      }
    }
  }
}

}  // namespace

#define MATMUL(name, T) KERNEL(name##_##T, Product) { multiply<T>(p); }

EACH_ELEMENT(MATMUL, matmul)
