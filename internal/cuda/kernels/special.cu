// The less common functions, from CUDA's math library, and the arithmetic that passes over NaN.
#include "prelude.cuh"

#include "map.cuh"
#include "operators.cuh"

namespace {

// computeInTurn is compute with a loop over the pack, whose elements take turns in its first
// place. That costs a few moves, and keeps a long function's PTX from being repeated.
template <class Op, int inputs, class T> DEVICE void computeInTurn(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [](const auto& place) {
    Computed<T> in[inputs][width];
    UNROLL for (int i = 0; i < inputs; i++) place.template read<T>(1 + i, in[i]);
    NO_UNROLL for (int turn = 0; turn < width; turn++) {
      auto result = applyAt<Op>(in, 0);
      UNROLL for (int i = 0; i < inputs; i++) {
        UNROLL for (int j = 1; j < width; j++) in[i][j - 1] = in[i][j];
      }
      in[0][width - 1] = result;
    }
    place.template write<T>([&](int j) { return convert<T>(in[0][j]); });
  });
}

// CUDA's sinhf may be more than 4 ulp off, so float32 has the host's formula for as far as that is finite.
struct HyperbolicSine {
  static DEVICE float64 apply(float64 x) { return sinh(x); }

  static DEVICE float32 apply(float32 x) {
    if (fabs(x) > 88) return copysign(float32(exp(float64(fabs(x))) / 2), x);
    float32 e = expm1(fabs(x));
    return copysign((e + e / (e + 1)) / 2, x);
  }
};

struct Angle {
  template <class T> static DEVICE T apply(T y, T x) { return atan2(y, x); }
};

template <class Op> struct OfNumbers {
  template <class T> static DEVICE T apply(T a, T b) { return Op::ofNumbers(a, b); }
};

struct NumberOr {
  template <class T> static DEVICE T apply(T a, T b) { return isNaN(a) ? b : a; }
};

// linspace is op.Line. The offsets of operand 1 number the elements, and its value
// is the last number's. Those of operands 2 and 3 are Scale and Stop, and the arguments Start and Step.
template <class T> DEVICE void linspace(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    place.template write<T>([&](int j) {
      auto number = fromBits<float64>;
      int64 i = place.offset(1, j);
      float64 x = (float64(i) * number(p.argument[1]) + number(p.argument[0])) * number(p.operand[2].value);
      return convert<T>(i == p.operand[1].value ? number(p.operand[3].value) : x);
    });
  });
}

}  // namespace

#define IN_TURN(name, Op, inputs, T) KERNEL(name##_##T, Map) { computeInTurn<Op, inputs, T>(p); }
#define LINSPACE(name, T) KERNEL(name##_##T, Map) { linspace<T>(p); }

// LIBRARY_FUNCTION is FLOAT_FUNCTION for the library's function of that name.
#define LIBRARY_FUNCTION(name)                                        \
  struct name##Function {                                             \
    template <class T> static DEVICE T apply(T x) { return name(x); } \
  };                                                                  \
  EACH_FLOAT(IN_TURN, name, name##Function, 1)

LIBRARY_FUNCTION(log1p)
LIBRARY_FUNCTION(log2)
LIBRARY_FUNCTION(log10)
LIBRARY_FUNCTION(expm1)
EACH_FLOAT(IN_TURN, sinh, HyperbolicSine, 1)
LIBRARY_FUNCTION(cosh)
LIBRARY_FUNCTION(erf)
LIBRARY_FUNCTION(asin)
LIBRARY_FUNCTION(acos)
LIBRARY_FUNCTION(atan)
EACH_FLOAT(IN_TURN, atan2, Angle, 2)
FLOAT_FUNCTION(trunc, trunc(x))
FLOAT_FUNCTION(sign, x > 0 ? 1 : x < 0 ? -1 : x)
EACH_FLOAT(COMPUTE, larger_number, OfNumbers<Maximum>, 2)
EACH_FLOAT(COMPUTE, smaller_number, OfNumbers<Minimum>, 2)
EACH_FLOAT(COMPUTE, fill_nan, NumberOr, 2)
EACH_FLOAT(LINSPACE, linspace)
