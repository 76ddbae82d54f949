// The elementary functions, from CUDA's math library.
#include "prelude.cuh"

#include "map.cuh"

namespace {

// CUDA's tanf and powf may be 4 ulp or more from the rounded result, which is
// too much for float32, and nothing to a half.
template <class Element> using Roomy = typename Choice<isHalf<Element>, float32, float64>::Type;

template <class Wide> struct Tangent {
  template <class T> static DEVICE T apply(T a) { return T(tan(Wide(a))); }
};

// Libraries differ on whether a signalling NaN also gives these two 1s. With
// float64's digits to spare, an ordinary power needs none of pow's care.
template <class Wide> struct Power {
  template <class T> static DEVICE T apply(T a, T b) {
    if constexpr (sizeof(Wide) > sizeof(T)) {
      if (a > 0 && isfinite(a) && isfinite(b)) return T(exp(b * log(Wide(a))));
    }
    return a == 1 || b == 0 ? 1 : T(pow(Wide(a), Wide(b)));
  }
};

}  // namespace

#define COMPUTE_WIDELY(name, Op, inputs, T) COMPUTE(name, Op<Roomy<T>>, inputs, T)

FLOAT_FUNCTION(exp, exp(x))
FLOAT_FUNCTION(log, log(x))
FLOAT_FUNCTION(sin, sin(x))
FLOAT_FUNCTION(cos, cos(x))
FLOAT_FUNCTION(tanh, tanh(x))
EACH_FLOAT(COMPUTE_WIDELY, tan, Tangent, 1)
EACH_FLOAT(COMPUTE_WIDELY, pow, Power, 2)
