// CUDA C++'s vocabulary for a host compiler. Every kernel source is compiled
// with this header forced in.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "thread.h"

#define __device__
#define __host__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(n) __attribute__((aligned(n)))
#define __launch_bounds__(...)

// Each resident block has an OS thread to itself.
#define __shared__ static thread_local

#define KERNEL(name, ...) STANDIN_KERNEL(name, __VA_ARGS__)
#define STANDIN_KERNEL(name, ...)                                                       \
  static void kernel_##name(const __VA_ARGS__& p);                                      \
  static standin::Kernel entry_##name(STANDIN_FAMILY, #name, sizeof(__VA_ARGS__),       \
      [](const void* p) { kernel_##name(*static_cast<const __VA_ARGS__*>(p)); });       \
  static void kernel_##name([[maybe_unused]] const __VA_ARGS__& p)

#define STANDIN_CHECK_ALIGNED(pointer, bytes) \
  ((uintptr_t)(pointer) % (bytes) ? standin::misaligned((const void*)(pointer), (bytes)) : void())

using standin::blockDim;
using standin::blockIdx;
using standin::gridDim;
using standin::threadIdx;
constexpr int warpSize = standin::kWarp;

namespace standin {

template <class To, class From>
inline To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  return __builtin_bit_cast(To, from);
}

// shuffle gives the value of the source lane.
template <class T>
inline T shuffle(unsigned mask, T value, int source) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "a shuffle moves 32 or 64 bits");
  if constexpr (sizeof(T) == 4) {
    return bits_as<T>(uint32_t(exchange(mask, bits_as<uint32_t>(value), source)));
  } else {
    return bits_as<T>(exchange(mask, bits_as<uint64_t>(value), source));
  }
}

inline int lane() { return threadIdx.x % kWarp; }

// One thread runs at a time, so a plain update is atomic.
template <class T>
inline T replace(T* address, T value) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "an atomic updates 32 or 64 bits");
  STANDIN_CHECK_ALIGNED(address, sizeof(T));
  T old = *address;
  *address = value;
  return old;
}

template <class T> struct Identity { using type = T; };
template <class T> using Same = typename Identity<T>::type;

}  // namespace standin

inline void __syncthreads() { standin::barrier(false); }
inline int __syncthreads_or(int predicate) { return standin::barrier(predicate != 0); }
inline void __syncwarp(unsigned mask = ~0u) { standin::vote(mask, false); }
inline void __threadfence() { standin::fence(); }
inline void __nanosleep(unsigned) { standin::sleep(); }

inline unsigned __ballot_sync(unsigned mask, int predicate) { return standin::vote(mask, predicate != 0); }
inline int __any_sync(unsigned mask, int predicate) { return standin::vote(mask, predicate != 0) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return standin::vote(mask, predicate == 0) == 0; }

template <class T>
inline T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return standin::shuffle(mask, value, (standin::lane() & -width) | (source & (width - 1)));
}
template <class T>
inline T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  unsigned lane = standin::lane();
  return standin::shuffle(mask, value, (lane & (width - 1)) >= delta ? lane - delta : lane);
}
template <class T>
inline T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
  unsigned lane = standin::lane();
  return standin::shuffle(mask, value, (lane & (width - 1)) + delta < unsigned(width) ? lane + delta : lane);
}
template <class T>
inline T __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize) {
  int lane = standin::lane();
  return standin::shuffle(mask, value, (lane ^ flip) <= (lane | (width - 1)) ? lane ^ flip : lane);
}

template <class T> inline T atomicExch(T* a, standin::Same<T> v) { return standin::replace(a, v); }
template <class T> inline T atomicAdd(T* a, standin::Same<T> v) { return standin::replace(a, T(uint64_t(*a) + uint64_t(v))); }
template <class T> inline T atomicMin(T* a, standin::Same<T> v) { return standin::replace(a, v < *a ? v : *a); }
template <class T> inline T atomicMax(T* a, standin::Same<T> v) { return standin::replace(a, v > *a ? v : *a); }
template <class T> inline T atomicOr(T* a, standin::Same<T> v) { return standin::replace(a, *a | v); }
template <class T> inline T atomicAnd(T* a, standin::Same<T> v) { return standin::replace(a, *a & v); }
template <class T>
inline T atomicCAS(T* a, standin::Same<T> expected, standin::Same<T> v) {
  return standin::replace(a, *a == expected ? v : *a);
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
  return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __uint128_t(a) * b >> 64; }

inline int __float_as_int(float x) { return standin::bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return standin::bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return standin::bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return standin::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return standin::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return standin::bits_as<double>(x); }
