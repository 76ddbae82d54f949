// What every family starts with.
#pragma once

#include <math.h>
#include <string.h>

using int32 = int;
using int64 = long long;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;

// Every kernel is launched with this many threads in a block.
constexpr int blockThreads = 256;
constexpr int warpThreads = 32;
constexpr uint32 wholeWarp = 0xffffffffu;

// A family may add how many blocks must fit on a multiprocessor.
#define LAUNCH_BOUNDS blockThreads

#define KERNEL(name, Params) \
  extern "C" __global__ void __launch_bounds__(LAUNCH_BOUNDS) name(const __grid_constant__ Params p)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define DEVICE __device__ __forceinline__

template <class T> DEVICE T lesser(T a, T b) { return a < b ? a : b; }

// A grid may have fewer threads than there is work, and then strides over it.
DEVICE int64 gridThread() { return int64(blockIdx.x) * blockThreads + threadIdx.x; }
DEVICE int64 gridThreads() { return int64(gridDim.x) * blockThreads; }
