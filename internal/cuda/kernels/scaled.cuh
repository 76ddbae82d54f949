// Products that neither overflow nor underflow on the way.
#pragma once

#include "elements.cuh"

constexpr int exponentBias = 1023;

// exponentOf is -1023 for zeros and subnormals, and 1024 for infinities and NaN.
DEVICE int exponentOf(float64 x) { return (__double2hiint(x) >> 20 & 0x7ff) - exponentBias; }

// powerOfTwo takes the exponent of a normal number.
DEVICE float64 powerOfTwo(int exponent) { return __hiloint2double((exponent + exponentBias) << 20, 0); }

DEVICE int within(int64 n, int bound) { return int(greater<int64>(-bound, lesser<int64>(n, bound))); }

// Scaled stands for mantissa * 2^exponent. Once settled, its mantissa has a
// magnitude in [1, 2), unless it is 0, infinite or NaN.
struct Scaled {
  float64 mantissa;
  int64 exponent;

  // So many factors may be taken before it must be settled: four float32s stay within 2^±600.
  static constexpr int unsettledFactors = 4;

  static DEVICE Scaled of(float64 x) {
    bool isTiny = fabs(x) < 0x1p-1022;
    return Scaled{x * (isTiny ? 0x1p64 : 1), isTiny ? -64 : 0}.settled();
  }

  DEVICE Scaled settled() const {
    int shift = exponentOf(mantissa);
    if (uint32(shift + exponentBias - 1) >= 2 * exponentBias) shift = 0;
    return {__hiloint2double(__double2hiint(mantissa) - (shift << 20), __double2loint(mantissa)), exponent + shift};
  }

  DEVICE Scaled times(Scaled other) const { return {mantissa * other.mantissa, exponent + other.exponent}; }
  DEVICE Scaled times(float64 x) const { return times(of(x)); }
  DEVICE Scaled times(float32 x) const { return {mantissa * x, exponent}; }

  // rounded gives the same before and after settling.
  template <class T> DEVICE T rounded() const {
    if constexpr (isSame<T, float64>) {
      int whole = within(exponent, 2000), half = whole >> 1;
      return mantissa * powerOfTwo(half) * powerOfTwo(whole - half);
    } else {
      return convert<T>(mantissa * powerOfTwo(within(exponent, 1000)));
    }
  }

  // The comparisons are of settled numbers, and only a finite, positive one is below another.
  DEVICE bool operator==(Scaled other) const { return (mantissa == other.mantissa) & (exponent == other.exponent); }
  DEVICE bool operator<(Scaled other) const {
    bool isOrdered = (mantissa > 0) & (mantissa < 2) & (other.mantissa > 0);
    return isOrdered & (exponent < other.exponent + (mantissa < other.mantissa));
  }
};
