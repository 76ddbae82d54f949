// What every family starts with.
#pragma once

#include <math.h>
#include <string.h>

using int32 = int;
using int64 = long long;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;

// A family may first define its blocks' size, and how many must fit on a multiprocessor.
#ifndef BLOCK_THREADS
#define BLOCK_THREADS 256
#endif
#ifndef LAUNCH_BOUNDS
#define LAUNCH_BOUNDS BLOCK_THREADS
#endif

constexpr int blockThreads = BLOCK_THREADS;
constexpr int warpThreads = 32;
constexpr uint32 wholeWarp = 0xffffffffu;

#define KERNEL(name, Params) \
  extern "C" __global__ void __launch_bounds__(LAUNCH_BOUNDS) name(const __grid_constant__ Params p)
#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// TRAIT leaves a constant in the kernel's PTX, where the host reads it.
#define TRAIT(name, value) asm volatile("// trait " #name " %0" ::"n"(value))

// declareState tells the host how much room a State takes, and asserts that it gave that much.
template <class State> DEVICE void declareState(int64 bytesGiven) {
  TRAIT(stateBytes, int(sizeof(State)));
  if (bytesGiven != sizeof(State)) __trap();
}

template <class T> DEVICE T lesser(T a, T b) { return a < b ? a : b; }
template <class T> DEVICE T greater(T a, T b) { return a > b ? a : b; }

// A grid may have fewer threads than there is work, and then strides over it.
DEVICE int64 gridThread() { return int64(blockIdx.x) * blockThreads + threadIdx.x; }
DEVICE int64 gridThreads() { return int64(gridDim.x) * blockThreads; }

template <class F> DEVICE void eachIndex(int64 count, F visit) {
  NO_UNROLL for (int64 k = gridThread(); k < count; k += gridThreads()) visit(k);
}

// firstFailing returns the first index from lo to hi of which holds is false. It is true of those before, and of no others.
template <class F> DEVICE int64 firstFailing(int64 lo, int64 hi, F holds) {
  NO_UNROLL while (lo < hi) {
    int64 mid = lo + (hi - lo >> 1);
    if (holds(mid)) lo = mid + 1;
    else hi = mid;
  }
  return lo;
}

// kept makes the compiler keep a value in a register, where it would work it out again at each use.
DEVICE int kept(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

// keptFloat also keeps the value from being worked out under a later branch.
DEVICE double keptFloat(double value) {
  asm volatile("" : "+d"(value));
  return value;
}

// seldom keeps the compiler from turning a branch into selections, which would cost as much when it is not taken.
DEVICE void seldom() { asm volatile(""); }

// shuffled returns the value that another thread of the warp has. The whole warp calls it.
template <class T> DEVICE T shuffled(T value, int thread) {
  uint32 words[sizeof(T) / 4];
  memcpy(words, &value, sizeof words);
  UNROLL for (uint32& word : words) word = __shfl_sync(wholeWarp, word, thread);
  memcpy(&value, words, sizeof words);
  return value;
}
