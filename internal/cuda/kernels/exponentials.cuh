// Sums of exponentials that do not overflow.
#pragma once

#include "elements.cuh"

// decay returns exp(-distance). The error of the float32 form, about an ulp for
// each unit of distance, shrinks beside 1 far faster than it grows.
DEVICE float64 decay(float64 distance) { return exp(-distance); }
DEVICE float32 decay(float32 distance) { return exp2f(distance * -float32(M_LOG2E)); }

// Exponentials stands for exp(largest) * (1 + rest). Leaving the 1 out keeps tiny terms.
template <class F> struct Exponentials {
  F largest, rest;

  template <class Other> DEVICE explicit operator Exponentials<Other>() const { return {Other(largest), Other(rest)}; }

  DEVICE F logarithm() const { return largest + log1p(rest); }

  DEVICE Exponentials plus(Exponentials other) const {
    bool rises = other.largest > largest;
    Exponentials high = rises ? other : *this, low = rises ? *this : other;
    F scale = ratioTo(other.largest);
    return {high.largest, high.rest + fma(low.rest, scale, scale)};
  }

  DEVICE Exponentials plus(F x) const {
    F scale = ratioTo(x);
    return x > largest ? Exponentials{x, fma(rest, scale, scale)} : Exponentials{largest, rest + scale};
  }

  DEVICE bool operator==(Exponentials other) const { return largest == other.largest && rest == other.rest; }

 private:
  // ratioTo returns the lesser exponential over the greater. Equal infinities are no distance apart.
  DEVICE F ratioTo(F x) const { return decay(x == largest ? 0 : fabs(x - largest)); }
};

// expBelow returns exp(x - largest). The exponential magnifies the rounding of
// the difference, so that is recovered, by Knuth's two-sum, and put back.
template <class T> DEVICE T expBelow(T x, T largest) {
  T difference = x - largest, taken = x - difference;
  T lost = (x - (difference + taken)) + (taken - largest), y = exp(difference);
  return x == largest ? 1 : y == 0 ? 0 : fma(y, lost, y);
}
