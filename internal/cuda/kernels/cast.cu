// Changes of element type.
#include "prelude.cuh"

#include "map.cuh"

namespace {

template <class To, class From> DEVICE void cast(const Map& p) {
  constexpr int width = packWidth<To, From>;
  eachPackOrFlat<width>(p, [](const auto& place) {
    auto a = place.template load<From>(1);
    place.template write<To>([&](int j) { return convert<To>(a.at[j]); });
  });
}

// arange writes the offsets of operand 1, which has no storage.
template <class T> DEVICE void arange(const Map& p) {
  eachPackOrFlat<packWidth<T>>(p, [](const auto& place) {
    place.template write<T>([&](int j) { return convert<T>(place.offset(1, j)); });
  });
}

}  // namespace

#define CAST(To, From) KERNEL(cast_##To##_##From, Map) { cast<To, From>(p); }
#define ARANGE(name, T) KERNEL(name##_##T, Map) { arange<T>(p); }

EACH_ELEMENT(CAST, float64)
EACH_ELEMENT(CAST, float32)
EACH_ELEMENT(CAST, float16)
EACH_ELEMENT(CAST, bfloat16)
EACH_ELEMENT(CAST, int32)
EACH_ELEMENT(CAST, int64)
EACH_ELEMENT(ARANGE, arange)
