// A tile of a matrix product. A block makes it from slabs of the factors in
// shared memory, and each thread a small square of it in registers.
#pragma once

#include "operators.cuh"

template <class T> DEVICE T multiplyAdd(T a, T b, T sum) { return Add::apply(Multiply::apply(a, b), sum); }
DEVICE float32 multiplyAdd(float32 a, float32 b, float32 sum) { return fmaf(a, b, sum); }
DEVICE float64 multiplyAdd(float64 a, float64 b, float64 sum) { return fma(a, b, sum); }

constexpr int threadSide = 4;

// A Factor is a strided matrix, as a tile reads it: by its own axis, and then the inner one.
template <class T> struct Factor {
  const T* first;
  int64 outer, outerStride, innerStride;

  DEVICE bool byInner() const { return innerStride < outerStride; }
  DEVICE Computed<T> at(int i, int64 k) const { return i < outer ? widen(first[i * outerStride + k * innerStride]) : 0; }
};

template <class C, int side, int slabDepth> struct Slab {
  C at[slabDepth][side + 1];  // the extra column spreads a column over the banks

  // load follows whichever axis is nearer to contiguous, and pads with zeros.
  template <class F> DEVICE void load(const F& factor, int64 done, int64 inner) {
    int thread = threadIdx.x;
    UNROLL for (int cells = 0; cells < slabDepth * side; cells += blockThreads) {
      int i = factor.byInner() ? (cells + thread) / slabDepth : thread % side;
      int k = factor.byInner() ? thread % slabDepth : (cells + thread) / side;
      if (slabDepth * side >= blockThreads || thread < slabDepth * side) at[k][i] = done + k < inner ? factor.at(i, done + k) : 0;
    }
  }
};

template <class C, int tileRows> struct ProductTile {
  static constexpr int rows = tileRows, cols = blockThreads * threadSide * threadSide / rows;
  static constexpr int threadsDown = rows / threadSide, threadsAcross = cols / threadSide;
  static constexpr int slabDepth = cols * sizeof(C) > 1024 ? 8 : 16;  // so that three blocks fit 100 KB

  C sums[threadSide][threadSide] = {};

  static DEVICE int row(int i) { return threadIdx.x / threadsAcross + i * threadsDown; }
  static DEVICE int col(int j) { return threadIdx.x % threadsAcross + j * threadsAcross; }

  template <class A, class B> DEVICE ProductTile(const A& a, const B& b, int64 inner) {
    __shared__ Slab<C, rows, slabDepth> left;
    __shared__ Slab<C, cols, slabDepth> right;
    NO_UNROLL for (int64 done = 0; done < inner; done += slabDepth) {
      left.load(a, done, inner);
      right.load(b, done, inner);
      __syncthreads();
      NO_UNROLL for (int k = 0; k < slabDepth; k++) {
        UNROLL for (int i = 0; i < threadSide; i++) {
          UNROLL for (int j = 0; j < threadSide; j++) sums[i][j] = multiplyAdd(left.at[k][row(i)], right.at[k][col(j)], sums[i][j]);
        }
      }
      __syncthreads();
    }
  }

  // each visits this thread's sums that lie in the first so many rows and columns.
  template <class F> DEVICE void each(int64 rowsLeft, int64 colsLeft, F visit) const {
    UNROLL for (int j = 0; j < threadSide; j++) {
      UNROLL for (int i = 0; i < threadSide; i++) {
        if (row(i) < rowsLeft && col(j) < colsLeft) visit(row(i), col(j), sums[i][j]);
      }
    }
  }
};
