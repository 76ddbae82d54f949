// A tile of a matrix product. A block makes it from slabs of the factors in shared memory, and each
// thread a few rows by four columns in registers. The next slab is read while the last is multiplied.
#pragma once

#define BLOCK_THREADS 128
#include "prelude.cuh"

#include "memory.cuh"
#include "operators.cuh"

template <class T> DEVICE T multiplyAdd(T a, T b, T sum) { return Add::apply(Multiply::apply(a, b), sum); }
DEVICE float32 multiplyAdd(float32 a, float32 b, float32 sum) { return fmaf(a, b, sum); }
DEVICE float64 multiplyAdd(float64 a, float64 b, float64 sum) { return fma(a, b, sum); }

constexpr int threadCols = 4, slabDepth = 16;

// A Course is the cells of each slab that a thread reads: by the factor's own axis, and the inner one.
// It follows whichever is nearer to contiguous.
template <int side> struct Course {
  static constexpr int cells = slabDepth * side / blockThreads;

  int i, k, iHop, kHop;

  DEVICE explicit Course(bool byInner)
      : i(byInner ? threadIdx.x / slabDepth : threadIdx.x % side), k(byInner ? threadIdx.x % slabDepth : threadIdx.x / side),
        iHop(byInner ? blockThreads / slabDepth : 0), kHop(byInner ? 0 : blockThreads / side) {}

  // within counts the cells that lie below an end on each axis. The others are zeros.
  DEVICE int within(int64 outer, int64 inner) const {
    const int across = int(lesser<int64>(side, outer)) - i, deep = int(lesser<int64>(slabDepth, inner)) - k;
    constexpr uint32 iStep = blockThreads / slabDepth, kStep = blockThreads / side;
    return lesser(across, deep) <= 0 ? 0 : iHop ? (across + iStep - 1) / iStep : (deep + kStep - 1) / kStep;
  }
};

// A Factor reads the slabs of a strided matrix in turn.
template <class T, int side> struct Factor {
  Course<side> course;
  int64 outer, hop, slabHop;
  const T* next;

  DEVICE Factor(const T* first, int64 outer, int64 outerStride, int64 innerStride)
      : course(innerStride < outerStride), outer(outer), hop(course.iHop * outerStride + course.kHop * innerStride),
        slabHop(slabDepth * innerStride), next(first + course.i * outerStride + course.k * innerStride) {}

  DEVICE void read(T (&cells)[Course<side>::cells], int count) {
    UNROLL for (int n = 0; n < course.cells; n++) cells[n] = n < count ? next[n * hop] : T{};
    next += slabHop;
  }
};

template <class T, int side> struct Slab {
  using C = Computed<T>;
  static constexpr int pitch = side + packWidth<C>;  // which spreads a column over the banks

  alignas(packBytes) C at[slabDepth * pitch];

  DEVICE void put(const Course<side>& c, const T (&cells)[Course<side>::cells]) {
    UNROLL for (int n = 0; n < c.cells; n++) at[c.k * pitch + c.i + n * (c.kHop * pitch + c.iHop)] = widen(cells[n]);
  }
};

template <class T, int tileRows> struct ProductTile {
  using C = Computed<T>;
  static constexpr int rows = tileRows, threadRows = rows >= 64 ? 8 : 4, cols = blockThreads * threadRows * threadCols / rows;

  // A warp is 4 threads down and 8 across, so it reads few distinct packs of either slab.
  static constexpr int warpsAcross = cols / threadCols / 8;
  const int row = (threadIdx.x / warpThreads / warpsAcross * 4 + threadIdx.x / 8 % 4) * threadRows;
  const int col = (threadIdx.x / warpThreads % warpsAcross * 8 + threadIdx.x % 8) * threadCols;
  Pack<C, threadCols> sums[threadRows] = {};

  template <class A, class B> DEVICE ProductTile(A a, B b, int64 inner) {
    __shared__ Slab<T, rows> left;
    __shared__ Slab<T, cols> right;
    NO_UNROLL for (int64 unread = inner;; unread -= slabDepth) {
      T leftCells[a.course.cells], rightCells[b.course.cells];
      if (unread > 0) a.read(leftCells, a.course.within(a.outer, unread)), b.read(rightCells, b.course.within(b.outer, unread));
      if (unread < inner) multiply(left, right);
      if (unread <= 0) return;
      __syncthreads();
      left.put(a.course, leftCells), right.put(b.course, rightCells);
      __syncthreads();
    }
  }

  // store writes the thread's results, of which finish makes each from its row and its sum. Its first
  // so many columns are at the given offsets in a row.
  template <class Out, class F> DEVICE void store(Out* first, int64 rowStride, int64 rowsLeft, const int64 (&at)[threadCols], int count, F finish) {
    const bool isPack = count == threadCols && at[1] == at[0] + 1 && at[2] == at[0] + 2 && at[3] == at[0] + 3;
    NO_UNROLL for (int i = row; i < lesser<int64>(row + threadRows, rowsLeft); i++) {
      Pack<Out, threadCols> results;
      UNROLL for (int j = 0; j < threadCols; j++) results.at[j] = finish(i, sums[0].at[j]);
      Out* line = first + i * rowStride;
      if (isPack && isAligned<threadCols>(line + at[0])) {
        storeAligned(line + at[0], results);
      } else {
        UNROLL for (int j = 0; j < threadCols; j++) {
          if (j < count) line[at[j]] = results.at[j];
        }
      }
      UNROLL for (int r = 1; r < threadRows; r++) sums[r - 1] = sums[r];  // registers cannot be indexed
    }
  }

 private:
  DEVICE void multiply(const Slab<T, rows>& left, const Slab<T, cols>& right) {
#pragma unroll 8
    for (int k = 0; k < slabDepth; k++) {
      const auto a = loadAligned<threadRows>(left.at + k * left.pitch + row);
      const auto b = loadAligned<threadCols>(right.at + k * right.pitch + col);
      UNROLL for (int i = 0; i < threadRows; i++) {
        UNROLL for (int j = 0; j < threadCols; j++) sums[i].at[j] = multiplyAdd(a.at[i], b.at[j], sums[i].at[j]);
      }
    }
  }
};
