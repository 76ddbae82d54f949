// Sums of exponentials that do not overflow.
#pragma once

#include "elements.cuh"

// decay returns exp(-distance). The error of the float32 form, about an ulp for
// each unit of distance, shrinks beside 1 far faster than it grows.
DEVICE float64 decay(float64 distance) { return exp(-distance); }
DEVICE float32 decay(float32 distance) { return exp2f(distance * -float32(M_LOG2E)); }

// quickLog1p takes no negative number. The float32 form has no branch, and is within 5 ulp.
DEVICE float64 quickLog1p(float64 x) { return log1p(x); }
DEVICE float32 quickLog1p(float32 x) {
  // Below 1 the card's logarithm has only an absolute bound, so it is 2 atanh(z), with
  // z = x / (2 + x), by a polynomial through Chebyshev's nodes.
  float32 inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmaf(x, 0.5f, 1)));
  float32 twiceZ = x * inverse, s = twiceZ * twiceZ;
  float32 series = fmaf(fmaf(fmaf(fmaf(5.244433208e-04f, s, 2.205985922e-03f), s, 1.250236270e-02f), s, 8.333330042e-02f), s, 1);
  return select(x >= 1, __log2f(1 + x) * float32(M_LN2), twiceZ * series);
}

// Exponentials stands for exp(largest) * (1 + rest). Leaving the 1 out keeps tiny terms.
template <class F> struct Exponentials {
  F largest, rest;

  template <class Other> DEVICE explicit operator Exponentials<Other>() const { return {Other(largest), Other(rest)}; }

  DEVICE Exponentials plus(Exponentials other) const {
    bool rises = other.largest > largest;
    Exponentials high = rises ? other : *this, low = rises ? *this : other;
    F scale = ratioTo(other.largest);
    return {high.largest, high.rest + fma(low.rest, scale, scale)};
  }

  DEVICE Exponentials plus(F x) const {
    F scale = ratioTo(x);
    bool rises = x > largest;
    return {rises ? x : largest, fma(rest, rises ? scale : 1, scale)};
  }

  DEVICE bool operator==(Exponentials other) const { return largest == other.largest && rest == other.rest; }

 private:
  // ratioTo returns the lesser exponential over the greater. Equal infinities are no distance apart.
  DEVICE F ratioTo(F x) const { return decay(fabs(select(x == largest, F(0), x - largest))); }
};

// expOfSum returns exp(x + tiny). Where that is 0, tiny may be NaN.
DEVICE float64 expOfSum(float64 x, float64 tiny) {
  float64 y = exp(x);
  return fma(y, fmin(tiny, 1.0), y);
}

DEVICE float32 expOfSum(float32 x, float32 tiny) {
  constexpr float32 ln2 = M_LN2, ln2Rest = M_LN2 - ln2;
  float32 power = x * float32(M_LOG2E), y = exp2f(power);
  return fmaf(y, fminf(fmaf(power, -ln2Rest, fmaf(power, -ln2, x)) + tiny, 1), y);
}

// expBelow returns exp(x - largest). The exponential magnifies the rounding of
// the difference, so that is recovered, by Knuth's two-sum, and put back.
template <class T> DEVICE T expBelow(T x, T largest) {
  T difference = x - largest, taken = x - difference;
  return select(x == largest, T(1), expOfSum(difference, (x - (difference + taken)) + (taken - largest)));
}
