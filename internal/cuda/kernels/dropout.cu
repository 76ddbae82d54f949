// Dropout, whose random words depend on nothing but the seed and the element's number.
#include "prelude.cuh"

#include "map.cuh"

namespace {

struct RandomWords {
  uint32 a, b, c, d;

  DEVICE uint32 at(int i) const { return i < 2 ? (i == 0 ? a : b) : (i == 2 ? c : d); }
};

// philox is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
DEVICE RandomWords philox(uint64 key, uint64 counter) {
  RandomWords w = {uint32(counter), uint32(counter >> 32), 0, 0};
  uint32 low = uint32(key), high = uint32(key >> 32);
  UNROLL for (int round = 0; round < 10; round++) {
    uint64 first = uint64(w.a) * 0xD2511F53u, second = uint64(w.c) * 0xCD9E8D57u;
    w = {uint32(second >> 32) ^ w.b ^ low, uint32(second), uint32(first >> 32) ^ w.d ^ high, uint32(first)};
    low += 0x9E3779B9u, high += 0xBB67AE85u;
  }
  return w;
}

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
      if (k >> 2 != counter) words = philox(p.argument[0], counter = k >> 2);
      return convert<T>(words.at(k & 3) < p.argument[1] ? 0 : widen(x.at[j]) * scale);
    });
  });
}

}  // namespace

#define DROPOUT(name, T) KERNEL(name##_##T, Map) { dropout<T>(p); }

EACH_FLOAT(DROPOUT, dropout)
