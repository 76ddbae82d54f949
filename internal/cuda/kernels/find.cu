// Searches for the first element that an operation must refuse.
#include "prelude.cuh"

#include "map.cuh"

namespace {

// find lowers the word at operand 0's address to the row-major number of each
// element of operand 1 that is bad. Operand 0's offsets are those numbers.
template <class T, class F> DEVICE void find(const Map& p, F isBad) {
  constexpr int width = packWidth<T>;
  constexpr uint64 none = ~0ull;
  uint64 first = none;
  eachPack<width>(p, [&](const Place<width>& place) {
    auto a = place.template load<T>(1);
    UNROLL for (int j = 0; j < width; j++) {
      if (j < place.count && isBad(widen(a.at[j]))) first = lesser<uint64>(first, place.offset(0, j));
    }
  });
  if (first != none) atomicMin(static_cast<uint64*>(p.operand[0].data), first);
}

// sameNumber compares exactly, and takes a NaN to be the same as a NaN.
template <class A, class B> DEVICE bool sameNumber(A a, B b) {
  if constexpr (isInt<A> && isInt<B>) return a == b;
  else if constexpr (isInt<A>) return sameNumber(b, a);
  else if constexpr (isInt<B>) return float64(a) == float64(b) && float64(a) < 0x1p63 && int64(a) == b;
  else return a == b || (isNaN(a) && isNaN(b));
}

template <class To, class From> DEVICE void findInexact(const Map& p) {
  find<From>(p, [](Computed<From> x) { return !sameNumber(x, widen(convert<To>(x))); });
}

}  // namespace

#define ZERO(name, T) KERNEL(name##_##T, Map) { find<T>(p, [](T x) { return x == 0; }); }
// Argument 0 is the length that indices must be below.
#define OUTSIDE(name, T) KERNEL(name##_##T, Map) { find<T>(p, [&](int64 x) { return uint64(x) >= p.argument[0]; }); }
#define INEXACT(To, From) KERNEL(inexact_##To##_##From, Map) { findInexact<To, From>(p); }

EACH_INT(ZERO, zero)
EACH_INT(OUTSIDE, outside)
INEXACT(float64, int64)
EACH_ELEMENT(INEXACT, float32)
EACH_ELEMENT(INEXACT, float16)
EACH_ELEMENT(INEXACT, bfloat16)
EACH_ELEMENT(INEXACT, int32)
EACH_FLOAT(INEXACT, int64)
