// Element-wise arithmetic.
#include "prelude.cuh"

#include "map.cuh"
#include "operators.cuh"

namespace {

struct Subtract {
  template <class T> static DEVICE T apply(T a, T b) { return T(Wrapping<T>(a) - Wrapping<T>(b)); }
};

struct Divide {
  template <class T> static DEVICE T apply(T a, T b) { return a / b; }
};

struct RelativeChange {
  static DEVICE float64 apply(float64 a, float64 b) { return (a - b) / b; }
};

struct Negate {
  template <class T> static DEVICE T apply(T a) { return T(-Wrapping<T>(a)); }
};

struct Magnitude {
  template <class T> static DEVICE T apply(T a) { return hasSign(a) ? Negate::apply(a) : a; }
};

struct Clamp {
  template <class T> static DEVICE T apply(T a, T lo, T hi) { return Minimum::apply(Maximum::apply(a, lo), hi); }
};

struct BitAnd {
  template <class T> static DEVICE T apply(T a, T b) { return a & b; }
};

struct BitOr {
  template <class T> static DEVICE T apply(T a, T b) { return a | b; }
};

struct BitXor {
  template <class T> static DEVICE T apply(T a, T b) { return a ^ b; }
};

struct BitNot {
  template <class T> static DEVICE T apply(T a) { return ~a; }
};

struct ShiftLeft {
  template <class T> static DEVICE T apply(T a, T b) { return Wrapping<T>(b) < 8 * sizeof(T) ? T(Wrapping<T>(a) << b) : 0; }
};

struct ShiftRight {
  template <class T> static DEVICE T apply(T a, T b) { return a >> lesser<Wrapping<T>>(b, 8 * sizeof(T) - 1); }
};

// The divisor is not 0. Dividing the lowest integer by -1 is undefined in C++.
struct FloorDivide {
  template <class T> static DEVICE T apply(T a, T b) {
    if (b == -1) return Negate::apply(a);
    T quotient = a / b;
    return quotient - (quotient * b != a && (a ^ b) < 0);
  }
};

struct Remainder {
  template <class T> static DEVICE T apply(T a, T b) { return Subtract::apply(a, Multiply::apply(b, FloorDivide::apply(a, b))); }
};

}  // namespace

EACH_ELEMENT(COMPUTE, add, Add, 2)
EACH_ELEMENT(COMPUTE, sub, Subtract, 2)
EACH_ELEMENT(COMPUTE_ROW, sub, Subtract)
EACH_ELEMENT(COMPUTE, mul, Multiply, 2)
EACH_ELEMENT(COMPUTE, maximum, Maximum, 2)
EACH_ELEMENT(COMPUTE, minimum, Minimum, 2)
EACH_ELEMENT(COMPUTE, neg, Negate, 1)
EACH_ELEMENT(COMPUTE, abs, Magnitude, 1)
EACH_ELEMENT(COMPUTE, clamp, Clamp, 3)
EACH_FLOAT(COMPUTE, div, Divide, 2)
EACH_FLOAT(COMPUTE, relative_change, RelativeChange, 2)
EACH_FLOAT(COMPUTE_ROW, relative_change, RelativeChange)
FLOAT_FUNCTION(sqrt, sqrt(x))
FLOAT_FUNCTION(recip, 1 / x)
FLOAT_FUNCTION(floor, floor(x))
FLOAT_FUNCTION(ceil, ceil(x))
FLOAT_FUNCTION(round, rint(x))
EACH_INT(COMPUTE, bit_and, BitAnd, 2)
EACH_INT(COMPUTE, bit_or, BitOr, 2)
EACH_INT(COMPUTE, bit_xor, BitXor, 2)
EACH_INT(COMPUTE, bit_not, BitNot, 1)
EACH_INT(COMPUTE, shift_left, ShiftLeft, 2)
EACH_INT(COMPUTE, shift_right, ShiftRight, 2)
EACH_INT(COMPUTE, floor_div, FloorDivide, 2)
EACH_INT(COMPUTE, remainder, Remainder, 2)
