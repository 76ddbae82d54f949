// Random arrays, with the draws of package random.
#include "prelude.cuh"

#include "map.cuh"
#include "philox.cuh"

namespace {

// A distribution makes two elements from the two draws of a block.
template <class T> struct Uniform {
  static constexpr int digits = isSame<T, float64> ? 53 : isSame<T, float32> ? 24 : isSame<T, float16> ? 11 : 8;

  static DEVICE T of(uint64 draw) {
    if constexpr (digits > 32) return T(draw >> (64 - digits)) * (T(1) / (1ull << digits));
    else return convert<T>(float32(uint32(draw >> 32) >> (32 - digits)) * (1.0f / (1 << digits)));
  }

  static DEVICE Pack<T, 2> pair(const Map&, uint64 first, uint64 second) { return {of(first), of(second)}; }
};

template <class T> struct Normal {
  static DEVICE Pack<T, 2> pair(const Map&, uint64 first, uint64 second) {
    using F = Computed<T>;
    float64 remaining = 1 - Uniform<float64>::of(first);
    F rounded = F(remaining), logarithm = log(rounded), sin, cos;
    // Near 1, what float32 rounds away is much of the logarithm.
    if constexpr (sizeof(F) == 4) logarithm += F(remaining - rounded) / rounded;
    F radius = sqrt(-2 * logarithm);
    sincospi(F(int64(second) >> 11) * F(0x1p-52), &sin, &cos);
    return {convert<T>(radius * cos), convert<T>(radius * sin)};
  }
};

// Operands 2 and 3 are the least integer, and how many there are.
template <class T> struct Integers {
  static DEVICE T of(const Map& p, uint64 draw) { return T(p.operand[2].value + __umul64hi(draw, p.operand[3].value)); }
  static DEVICE Pack<T, 2> pair(const Map& p, uint64 first, uint64 second) { return {of(p, first), of(p, second)}; }
};

// The arguments are the seed, and the first block.
template <class Distribution> DEVICE auto pairAt(const Map& p, int64 block) {
  RandomWords w = philox(p.argument[0], p.argument[1] + block, 1);
  return Distribution::pair(p, uint64(w.b) << 32 | w.a, uint64(w.d) << 32 | w.c);
}

// Operand 1 is the elements' numbers. A flat pack is whole blocks.
template <class Distribution, class T> DEVICE void sample(const Map& p) {
  constexpr int width = packWidth<T>;
  NO_UNROLL for (int64 pack = gridThread(); pack < p.flatPacks; pack += gridThreads()) {
    Pack<T, 2> pair;
    Place<width, true>(p, pack).template write<T>([&](int j) {
      if (j % 2 == 0) pair = pairAt<Distribution>(p, pack * (width / 2) + j / 2);
      return pair.at[j % 2];
    });
  }
  eachPack<width>(p, [&](const Place<width>& place) {
    Pack<T, 2> pair;
    NO_UNROLL for (int j = 0; j < place.count; j++) {
      int64 k = place.offset(1, j);
      if (j == 0 || k % 2 == 0) pair = pairAt<Distribution>(p, k / 2);
      static_cast<T*>(p.operand[0].data)[place.offset(0, j)] = k % 2 ? pair.at[1] : pair.at[0];
    }
  }, p.flatPacks);
}

}  // namespace

#define SAMPLE(name, Distribution, T) KERNEL(name##_##T, Map) { sample<Distribution<T>, T>(p); }

EACH_FLOAT(SAMPLE, uniform, Uniform)
EACH_FLOAT(SAMPLE, normal, Normal)
EACH_INT(SAMPLE, integers, Integers)
