// Kernels that make and combine masks. Their loops are in row-major order.
#include "prelude.cuh"

#include "map.cuh"

namespace {

// outcome returns one bit of four: a is below, equal to, above or unordered with b.
template <class T> DEVICE uint32 outcome(T a, T b) { return a < b ? 1 : a == b ? 2 : a > b ? 4 : 8; }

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

// Argument 0 is the outcomes to mark, and argument 1 is set to compare the
// magnitude of operand 1. Only the mask's last pack may be short.
template <class T, int width> DEVICE void comparePacks(const Map& p) {
  constexpr int wordPacks = 64 / width;
  int64 padded = (p.packs + wordPacks - 1) / wordPacks * wordPacks;  // so that the spare bits are cleared
  NO_UNROLL for (int64 pack = gridThread(); pack - threadIdx.x % warpThreads < padded; pack += gridThreads()) {
    uint32 marks = 0;
    if (pack < p.packs) {
      Place<width> place(p, pack);
      Computed<T> a[width], b[width];
      place.template read<T>(1, a);
      place.template read<T>(2, b);
      UNROLL for (int j = 0; j < width; j++) {
        if constexpr (!isInt<T>) a[j] = p.argument[1] && a[j] < 0 ? -a[j] : a[j];
        marks |= uint32((outcome(a[j], b[j]) & uint32(p.argument[0])) != 0) << j;
      }
      marks &= (1u << place.count) - 1;
    }
    marks = gatherMarks<width>(marks);
    if (pack < padded && pack * width % 32 == 0) static_cast<uint32*>(p.operand[0].data)[pack * width / 32] = marks;
  }
}

template <class T> DEVICE void compare(const Map& p) {
  if (p.width == 1) comparePacks<T, 1>(p);
  else comparePacks<T, packWidth<T>>(p);
}

DEVICE uint64 bitsOf(const Map& p, const Place<1>& place, int i, int count) {
  return p.operand[i].data ? loadBits(p.operand[i].data, place.at[i], p.operand[i].stride, count) : -p.operand[i].value;
}

}  // namespace

#define COMPARE(name, T) KERNEL(name##_##T, Map) { compare<T>(p); }

EACH_ELEMENT(COMPARE, compare)

// combine gives a thread a word of the result, which it fills a piece of a row
// at a time. Packs are single bits. Bit 2a+b of argument 0 is the result for
// bit a of operand 1 and bit b of operand 2.
KERNEL(combine, Map) {
  auto rule = [&](int i) { return -(p.argument[0] >> i & 1); };
  for (int64 word = gridThread(); 64 * word < p.packs; word += gridThreads()) {
    int bits = int(lesser<int64>(64, p.packs - 64 * word));
    uint64 a = 0, b = 0;
    for (int done = 0, count; done < bits; done += count) {
      Place<1> place(p, 64 * word + done);
      count = int(lesser<int64>(bits - done, p.rowLen - place.column));
      a |= bitsOf(p, place, 1, count) << done;
      b |= bitsOf(p, place, 2, count) << done;
    }
    uint64 result = (~a & ~b & rule(0)) | (~a & b & rule(1)) | (a & ~b & rule(2)) | (a & b & rule(3));
    static_cast<uint64*>(p.operand[0].data)[word] = result & ~0ull >> (64 - bits);
  }
}

// tally counts the marks in each word of operand 1.
KERNEL(tally, Map) {
  eachPack<packWidth<int64>>(p, [](const Place<packWidth<int64>>& place) {
    auto words = place.load<uint64>(1);
    place.write<int64>([&](int j) { return __popcll(words.at[j]); });
  });
}
