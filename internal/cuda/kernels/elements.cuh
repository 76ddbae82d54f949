// The element types, and conversions between them that round once.
#pragma once

using float64 = double;
using float32 = float;
struct float16 { uint16 bits; };
struct bfloat16 { uint16 bits; };

// These expand F(arguments..., type) for each type of a class. Kernels that
// only move elements see them as unsigned integers.
#define EACH_FLOAT(F, ...) \
  F(__VA_ARGS__, float64) F(__VA_ARGS__, float32) F(__VA_ARGS__, float16) F(__VA_ARGS__, bfloat16)
#define EACH_INT(F, ...) F(__VA_ARGS__, int32) F(__VA_ARGS__, int64)
#define EACH_ELEMENT(F, ...) EACH_FLOAT(F, __VA_ARGS__) EACH_INT(F, __VA_ARGS__)
#define EACH_SIZE(F, ...) F(__VA_ARGS__, uint16) F(__VA_ARGS__, uint32) F(__VA_ARGS__, uint64)

template <class A, class B> constexpr bool isSame = false;
template <class A> constexpr bool isSame<A, A> = true;
template <class T> constexpr bool isInt = isSame<T, int32> || isSame<T, int64>;
template <class T> constexpr bool isHalf = isSame<T, float16> || isSame<T, bfloat16>;

template <bool first, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };

// Element-wise operations work in Computed, sums and products run in
// Accumulated, and integers overflow in Wrapping, where that is defined.
template <class T> using Computed = typename Choice<isHalf<T>, float32, T>::Type;
template <class T> using Accumulated = typename Choice<isInt<T>, T, float64>::Type;
template <class T>
using Wrapping = typename Choice<isInt<T>, typename Choice<sizeof(T) == 4, uint32, uint64>::Type, T>::Type;

// fromBits returns the value whose encoding is the low bytes of bits.
template <class T> DEVICE T fromBits(uint64 bits) {
  T value;
  memcpy(&value, &bits, sizeof(T));
  return value;
}

template <class T> DEVICE uint64 toBits(T value) {
  uint64 bits = 0;
  memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T> DEVICE bool isNaN(T x) { return x != x; }
template <class T> DEVICE bool hasSign(T x) { return toBits(x) >> (8 * sizeof(T) - 1); }

// select is a choice between finished values, which the compiler does not turn into a branch.
template <class F> DEVICE F select(bool first, F a, F b) {
  if constexpr (sizeof(F) == 4) asm volatile("" : "+f"(b));
  return first ? a : b;
}

template <class T> DEVICE T highest() {
  if constexpr (isInt<T>) return T(~Wrapping<T>(0) >> 1);
  else return T(INFINITY);
}

template <class T> DEVICE T lowest() { return -highest<T>() - T(isInt<T>); }

DEVICE float32 widen(float16 h) {
  float32 x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h.bits));
  return x;
}

DEVICE float16 toFloat16(float32 x) {
  float16 h;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h.bits) : "f"(x));
  return h;
}

// widen returns an element, exactly, as its Computed type.
template <class T> DEVICE T widen(T x) { return x; }
DEVICE float32 widen(bfloat16 b) { return fromBits<float32>(uint32(b.bits) << 16); }

DEVICE bfloat16 toBFloat16(float32 x) {
  constexpr uint32 quiet = 0x40;
  uint32 bits = toBits(x);
  return {uint16(isNaN(x) ? bits >> 16 | quiet : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
}

// roundToOdd clears the low n bits of x, and sets the next if any was set. A
// second rounding, two or more bits higher, then acts as if it were the only one.
DEVICE uint64 roundToOdd(uint64 x, int n) {
  uint64 low = (1ull << n) - 1;
  return (x | ((x & low) + low)) & ~low;
}

// shorten returns a float32 that rounds to the same half as x does.
DEVICE float32 shorten(float32 x) { return x; }
DEVICE float32 shorten(float64 x) { return float32(fromBits<float64>(roundToOdd(toBits(x), 40))); }
DEVICE float32 shorten(int32 x) { return shorten(float64(x)); }
DEVICE float32 shorten(int64 x) {
  constexpr int64 exact = 1ll << 53;
  return shorten(float64(x >= exact || x < -exact ? int64(roundToOdd(x, 11)) : x));
}

// convert rounds to nearest even into a float, cuts toward zero and saturates
// from a float into an integer, and wraps between integers.
template <class To, class From> DEVICE To convert(From from) {
  auto x = widen(from);
  if constexpr (isSame<To, From>) {
    return from;
  } else if constexpr (isSame<To, float16>) {
    return toFloat16(shorten(x));
  } else if constexpr (isSame<To, bfloat16>) {
    return toBFloat16(shorten(x));
  } else if constexpr (isInt<To> && !isInt<From>) {
    auto limit = -decltype(x)(lowest<To>());
    return isNaN(x) ? 0 : x >= limit ? highest<To>() : x <= -limit ? lowest<To>() : To(x);
  } else {
    return To(x);
  }
}
