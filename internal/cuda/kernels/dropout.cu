// Dropout, whose random words depend on nothing but the seed and the element's number.
#include "prelude.cuh"

#include "map.cuh"
#include "philox.cuh"

namespace {

// The operands are the input, the elements' numbers and the scale. The
// arguments are the seed, and the least word that keeps an element.
template <class T> DEVICE void dropout(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [&](const auto& place) {
    auto x = place.template load<T>(1);
    auto scale = fromBits<Computed<T>>(p.operand[3].value);
    RandomWords words = {};
    int64 counter = -1;
    place.template write<T>([&](int j) {
      int64 k = place.offset(2, j);
      if (k >> 2 != counter) words = philox(p.argument[0], counter = k >> 2, 0);
      return convert<T>(words.at(k & 3) < p.argument[1] ? 0 : widen(x.at[j]) * scale);
    });
  });
}

}  // namespace

#define DROPOUT(name, T) KERNEL(name##_##T, Map) { dropout<T>(p); }

EACH_FLOAT(DROPOUT, dropout)
