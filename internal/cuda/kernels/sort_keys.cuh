// Unsigned integers that are ordered as elements are.
#pragma once

#include "elements.cuh"

template <class T> using KeyOf = typename Choice<sizeof(T) == 8, uint64, uint32>::Type;
template <class T> constexpr KeyOf<T> signBitOf = KeyOf<T>(1) << (8 * sizeof(T) - 1);
// The key of every NaN, in both directions.
template <class T> constexpr KeyOf<T> lastKeyOf = signBitOf<T> | (signBitOf<T> - 1);

// allIfSet spreads the sign's place of some bits over the whole of a key.
template <class T> DEVICE KeyOf<T> allIfSet(KeyOf<T> bits) { return -(bits >> (8 * sizeof(T) - 1)) & lastKeyOf<T>; }

template <class T> DEVICE KeyOf<T> keyOf(T x, bool descends = false, bool joinsZeros = true) {
  KeyOf<T> bits = toBits(x), flip = -KeyOf<T>(descends) & lastKeyOf<T>;
  if constexpr (isInt<T>) return bits ^ signBitOf<T> ^ flip;
  // With joinsZeros && here, CUDA 12.1's compiler never finishes.
  if (bits == KeyOf<T>(joinsZeros) * signBitOf<T>) bits = 0;
  return isNaN(widen(x)) ? lastKeyOf<T> : bits ^ (allIfSet<T>(bits) | signBitOf<T>) ^ flip;
}

template <class T> DEVICE T elementOf(KeyOf<T> key, bool descends) {
  key ^= (-KeyOf<T>(descends) & lastKeyOf<T>) ^ signBitOf<T>;
  return fromBits<T>(isInt<T> ? key : key ^ allIfSet<T>(key) >> 1);
}
