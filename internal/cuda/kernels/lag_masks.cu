// Lags of masks, and the trails that restarts leave: the steps from each on that a lag must blank.
//
// A mask is one row of bits, whatever its axis. A step is then so many positions, and a table is
// all the steps of some lanes. A thread makes a word at a time, with its bits in the order of travel.
#include "prelude.cuh"

#include "mask_rows.cuh"

struct MaskLag {
  uint64* dst;
  const uint64 *marks, *restarts;  // the second may be null
  int64 bits, reverse;
  MaskRows tables;
  int64 distance;     // of a lag, in positions; negative for a lead
  int64 step, reach;  // a trail has the steps up to reach positions after its restart, which is less than 64
  int64 marksBlanks;

  // at returns so many marks of a mask, from a position on. Outside it there are none.
  DEVICE uint64 at(const uint64* mask, int64 position, int count = 64) const {
    auto inside = [&](int64 from, int count) { return reverse ? loadBits(mask, bits - 1 - from, -1, count) : loadBits(mask, from, 1, count); };
    if (position >= 0 && position + count <= bits) return inside(position, count);
    const int64 from = greater<int64>(0, position), to = lesser(bits, position + count);
    return from < to ? inside(from, int(to - from)) << (from - position) : 0;
  }

  // trails doubles them in a pair of words. Unless they are confined, they run on into the next table.
  template <bool isConfined> DEVICE uint64 trails(int64 position) const {
    uint64 own = at(restarts, position);
    if (reach == 0) return own;
    uint64 before = at(restarts, position - reach, int(reach)) << (64 - reach);
    const Heads heads(tables, position), headsBefore(tables, position - 64);
    NO_UNROLL for (int by = int(step), left = int(reach); left > 0; left -= by, by *= 2) {
      by = lesser(by, left);
      own |= (own << by | before >> (64 - by)) & ~(isConfined ? heads.of(by) : 0);
      before |= before << by & ~(isConfined ? headsBefore.of(by) : 0);
    }
    return own;
  }

  // write makes each word from its first position.
  template <class F> DEVICE void write(F marksAt) const {
    eachIndex((bits + 63) / 64, [&](int64 word) {
      const int64 left = bits - 64 * word;
      const uint64 marks = marksAt(reverse ? left - 64 : 64 * word);
      dst[word] = (reverse ? __brevll(marks) : marks) & ~shiftedUp(~0ull, left);
    });
  }
};

// A pair is blank if the later of the two is at the head of its table, or on a trail.
KERNEL(lag_marks, MaskLag) {
  p.write([&](int64 position) {
    const int64 later = position - lesser<int64>(0, p.distance);
    const uint64 blanks = Heads(p.tables, later).of(llabs(p.distance)) | (p.restarts ? p.trails<false>(later) : 0);
    const uint64 lagged = p.at(p.marks, position - p.distance);
    return p.marksBlanks ? lagged | blanks : lagged & ~blanks;
  });
}

KERNEL(start_trails, MaskLag) {
  p.write([&](int64 position) { return p.trails<true>(position); });
}

// extend_trails makes those in marks longer by a distance, which is no more than their length.
KERNEL(extend_trails, MaskLag) {
  p.write([&](int64 position) { return p.at(p.marks, position) | p.at(p.marks, position - p.distance) & ~Heads(p.tables, position).of(p.distance); });
}
