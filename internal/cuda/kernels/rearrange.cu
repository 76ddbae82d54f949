// Flips, triangles, scattering, and the joining of masks.
#include "prelude.cuh"

#include "map.cuh"

namespace {

// flip copies operand 1, whose strides may be negative.
template <class T> DEVICE void flip(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    const T* last = static_cast<const T*>(p.operand[1].data) + place.at[1] - (width - 1);
    bool isWhole = p.operand[1].stride == -1 && place.count == width && isAligned<width>(last);
    auto a = isWhole ? reversed(loadAligned<width>(last)) : place.template load<T>(1);
    place.template write<T>([&](int j) { return a.at[j]; });
  });
}

// triangle keeps the elements of operand 1 where the offset of operand 2 is not negative.
template <class T> DEVICE void triangle(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPack<width>(p, [&](const Place<width>& place) {
    Pack<T, width> a = {};
    if (greater(place.offset(2, 0), place.offset(2, width - 1)) >= 0) a = place.template load<T>(1);
    place.template write<T>([&](int j) { return place.offset(2, j) >= 0 ? a.at[j] : T(0); });
  });
}

// Scattering takes two launches. In the first, the elements that have one place find
// which of them is last, and in the second that one writes. Operand 1 has the indices,
// and the offsets of operand 2 number the elements. Operand 0 has a word for each place,
// first all ones, and argument 0 is its stride along the indexed axis.
template <class Index, class F> DEVICE void eachContest(const Map& p, F visit) {
  eachPack<1>(p, [&](const Place<1>& place) {
    int64 index = static_cast<const Index*>(p.operand[1].data)[place.at[1]];
    visit(place, place.at[0] + index * int64(p.argument[0]), ~uint64(place.at[2]));
  });
}

template <class Index> DEVICE void contest(const Map& p) {
  eachContest<Index>(p, [&](const Place<1>&, int64 to, uint64 bid) { atomicMin(static_cast<uint64*>(p.operand[0].data) + to, bid); });
}

// put has the values in operand 3. Argument 1 is the result, which lies as operand 0 does.
template <class T, class Index> DEVICE void put(const Map& p) {
  eachContest<Index>(p, [&](const Place<1>& place, int64 to, uint64 bid) {
    if (static_cast<const uint64*>(p.operand[0].data)[to] != bid) return;
    reinterpret_cast<T*>(p.argument[1])[to] = static_cast<const T*>(p.operand[3].data)[place.at[3]];
  });
}

}  // namespace

#define MOVE(name, T) KERNEL(name##_##T, Map) { name<T>(p); }
#define PUT(Index, T) KERNEL(put_##Index##_##T, Map) { put<T, Index>(p); }

EACH_SIZE(MOVE, flip)
EACH_SIZE(MOVE, triangle)
EACH_INT(MOVE, contest)
EACH_SIZE(PUT, int32)
EACH_SIZE(PUT, int64)

// add_marks puts the mask in operand 1 into a part of the result that holds zeros. Neighbours share words.
KERNEL(add_marks, Map) {
  eachPack<64>(p, [&](const Place<64>& place) {
    uint64* words = static_cast<uint64*>(p.operand[0].data);
    uint64 marks = loadBits(p.operand[1].data, place.at[1], p.operand[1].stride, place.count);
    if (p.operand[0].stride == 1) {
      int shift = place.at[0] & 63;
      if (marks << shift) atomicAdd(words + (place.at[0] >> 6), marks << shift);
      if (shift && marks >> (64 - shift)) atomicAdd(words + (place.at[0] >> 6) + 1, marks >> (64 - shift));
      return;
    }
    for (; marks; marks &= marks - 1) {
      int64 k = place.offset(0, __ffsll(marks) - 1);
      atomicAdd(words + (k >> 6), 1ull << (k & 63));
    }
  });
}
