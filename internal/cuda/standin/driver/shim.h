// CUDA C++'s vocabulary for a host compiler. Every kernel source is compiled
// with this header forced in.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "thread.h"

#define __device__
#define __forceinline__ inline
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
inline void __threadfence() { standin::fence(); }
inline void __nanosleep(unsigned) { standin::sleep(); }

inline unsigned __ballot_sync(unsigned mask, int predicate) { return standin::vote(mask, predicate != 0); }

template <class T>
inline T __shfl_down_sync(unsigned mask, T value, unsigned delta) {
  unsigned lane = standin::lane();
  return standin::shuffle(mask, value, lane + delta < standin::kWarp ? lane + delta : lane);
}

template <class T> inline T atomicAdd(T* a, standin::Same<T> v) { return standin::replace(a, T(uint64_t(*a) + uint64_t(v))); }
template <class T> inline T atomicMin(T* a, standin::Same<T> v) { return standin::replace(a, v < *a ? v : *a); }

inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __uint128_t(a) * b >> 64; }
