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

template <class Op, int inputs, class T> DEVICE void compute(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [](const Place<width>& place) {
    Computed<T> in[inputs][width];
    UNROLL for (int i = 0; i < inputs; i++) place.template read<T>(1 + i, in[i]);
    place.template write<T>([&](int j) {
      if constexpr (inputs == 1) return convert<T>(Op::apply(in[0][j]));
      else if constexpr (inputs == 2) return convert<T>(Op::apply(in[0][j], in[1][j]));
      else return convert<T>(Op::apply(in[0][j], in[1][j], in[2][j]));
    });
  });
}

}  // namespace

#define ARITH(name, Op, inputs, T) KERNEL(name##_##T, Map) { compute<Op, inputs, T>(p); }

EACH_ELEMENT(ARITH, add, Add, 2)
EACH_ELEMENT(ARITH, sub, Subtract, 2)
EACH_ELEMENT(ARITH, mul, Multiply, 2)
EACH_ELEMENT(ARITH, maximum, Maximum, 2)
EACH_ELEMENT(ARITH, minimum, Minimum, 2)
EACH_ELEMENT(ARITH, neg, Negate, 1)
EACH_ELEMENT(ARITH, abs, Magnitude, 1)
EACH_ELEMENT(ARITH, clamp, Clamp, 3)
EACH_FLOAT(ARITH, div, Divide, 2)
EACH_INT(ARITH, bit_and, BitAnd, 2)
EACH_INT(ARITH, bit_or, BitOr, 2)
EACH_INT(ARITH, bit_xor, BitXor, 2)
EACH_INT(ARITH, bit_not, BitNot, 1)
EACH_INT(ARITH, shift_left, ShiftLeft, 2)
EACH_INT(ARITH, shift_right, ShiftRight, 2)
EACH_INT(ARITH, floor_div, FloorDivide, 2)
EACH_INT(ARITH, remainder, Remainder, 2)
