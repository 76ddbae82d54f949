// Kernels that make and combine masks. Their loops are in row-major order.
#include "prelude.cuh"

#include "map.cuh"

namespace {

struct Equal {
  template <class T> static DEVICE bool holds(T a, T b) { return a == b; }
};

struct Less {
  template <class T> static DEVICE bool holds(T a, T b) { return a < b; }
};

struct LessEqual {
  template <class T> static DEVICE bool holds(T a, T b) { return a <= b; }
};

template <class Relation> struct OfMagnitude {
  template <class T> static DEVICE bool holds(T a, T b) { return Relation::holds(fabs(a), b); }
};

// gatherMarks joins the marks of a warp's packs. Each thread whose pack starts
// 32 bits of the mask gets those bits.
template <int width> DEVICE uint32 gatherMarks(uint32 marks) {
  if constexpr (width == 1) {
    return __ballot_sync(wholeWarp, marks);
  } else {
    UNROLL for (int apart = 1; apart * width < 32; apart *= 2) marks |= __shfl_down_sync(wholeWarp, marks, apart) << apart * width;
    return marks;
  }
}

// Argument 0 is all ones to mark where the relation fails.
template <class Relation, class T, int width, bool flat> DEVICE uint32 marksAt(const Place<width, flat>& place) {
  Computed<T> a[width], b[width];
  place.template read<T>(1, a);
  place.template read<T>(2, b);
  uint32 marks = 0;
  UNROLL for (int j = 0; j < width; j++) marks |= Relation::holds(a[j], b[j]) ? 1u << j : 0;
  return (marks ^ uint32(place.p.argument[0])) & (1u << place.count) - 1;
}

// Warps go whole, for their shuffles. Only the mask's last pack may be short.
template <class Relation, class T, int width> DEVICE void comparePacks(const Map& p) {
  constexpr int wordPacks = 64 / width, halfWordPacks = wordPacks / 2;
  auto halfWords = static_cast<uint32*>(p.operand[0].data);
  const bool starts = threadIdx.x % halfWordPacks == 0;
  int64 pack = gridThread();
  NO_UNROLL for (int64 end = p.flatPacks & -warpThreads; pack < end; pack += gridThreads()) {
    uint32 marks = gatherMarks<width>(marksAt<Relation, T>(Place<width, true>(p, pack)));
    if (starts) halfWords[uint64(pack) / halfWordPacks] = marks;
  }
  int64 padded = (p.packs + wordPacks - 1) & -wordPacks;  // so that the spare bits are cleared
  NO_UNROLL for (; (pack & -warpThreads) < padded; pack += gridThreads()) {
    uint32 marks = gatherMarks<width>(pack < p.packs ? marksAt<Relation, T>(Place<width>(p, pack)) : 0);
    if (starts && pack < padded) halfWords[uint64(pack) / halfWordPacks] = marks;
  }
}

template <class Relation, class T> DEVICE void compare(const Map& p) {
  if (p.width == 1) comparePacks<Relation, T, 1>(p);
  else comparePacks<Relation, T, packWidth<T>>(p);
}

DEVICE uint64 wordOf(const Operand& mask, int64 word) { return mask.data ? static_cast<const uint64*>(mask.data)[word] : -mask.value; }

DEVICE uint64 bitsOf(const Map& p, const Place<1>& place, int i, int count) {
  return p.operand[i].data ? loadBits(p.operand[i].data, place.at[i], p.operand[i].stride, count) : -p.operand[i].value;
}

}  // namespace

#define COMPARE(name, Relation, T) KERNEL(name##_##T, Map) { compare<Relation, T>(p); }

EACH_ELEMENT(COMPARE, equal, Equal)
EACH_ELEMENT(COMPARE, less, Less)
EACH_ELEMENT(COMPARE, less_equal, LessEqual)
EACH_FLOAT(COMPARE, magnitude_equal, OfMagnitude<Equal>)
EACH_FLOAT(COMPARE, magnitude_less, OfMagnitude<Less>)
EACH_FLOAT(COMPARE, magnitude_less_equal, OfMagnitude<LessEqual>)

// combine gives a thread a word of the result, which it fills a piece of a row
// at a time. Packs are single bits. Bit 2a+b of argument 0 is the result for
// bit a of operand 1 and bit b of operand 2.
KERNEL(combine, Map) {
  auto combined = [&](uint64 a, uint64 b) {
    auto rule = [&](int i) { return -(p.argument[0] >> i & 1); };
    return (~a & ~b & rule(0)) | (~a & b & rule(1)) | (a & ~b & rule(2)) | (a & b & rule(3));
  };
  auto out = static_cast<uint64*>(p.operand[0].data);
  int64 word = gridThread();
  NO_UNROLL for (; word < p.flatPacks >> 6; word += gridThreads()) out[word] = combined(wordOf(p.operand[1], word), wordOf(p.operand[2], word));
  NO_UNROLL for (; 64 * word < p.packs; word += gridThreads()) {
    int bits = int(lesser<int64>(64, p.packs - 64 * word));
    uint64 a = 0, b = 0;
    for (int done = 0, count; done < bits; done += count) {
      Place<1> place(p, 64 * word + done);
      count = int(lesser<int64>(bits - done, p.rowLen - place.column));
      a |= bitsOf(p, place, 1, count) << done;
      b |= bitsOf(p, place, 2, count) << done;
    }
    out[word] = combined(a, b) & ~0ull >> (64 - bits);
  }
}

// tally counts the marks in each word of operand 1.
KERNEL(tally, Map) {
  eachPack<packWidth<int64>>(p, [](const Place<packWidth<int64>>& place) {
    auto words = place.load<uint64>(1);
    place.write<int64>([&](int j) { return __popcll(words.at[j]); });
  });
}
