// Rows of one length that follow one another in a mask, and so start anywhere in its words.
#pragma once

#include "memory.cuh"

// shiftedUp takes any distance that is not negative.
DEVICE uint64 shiftedUp(uint64 word, int64 distance) { return distance < 64 ? word << distance : 0; }

struct MaskRows {
  Divisor length;
  uint64 pattern;  // has every bit that is a multiple of the length

  // toStart returns how far the next row's start is from a position, which may be up to 64 rows before the first.
  DEVICE int64 toStart(int64 position) const {
    const int64 beyond = position + (65 * length.value - 1);
    return length.quotient(beyond) * length.value - beyond + (length.value - 1);
  }

  // starts marks those of the 64 positions from one on that begin a row.
  DEVICE uint64 starts(int64 position) const { return shiftedUp(pattern, toStart(position)); }
};

// RowStarts gives those of one word after another, with no division for each.
struct RowStarts {
  const MaskRows rows;
  int64 ahead, drift;

  DEVICE RowStarts(const MaskRows& rows, int64 position, int64 hop) : rows(rows), ahead(rows.toStart(position)), drift(rows.toStart(hop)) {}

  DEVICE uint64 next() {
    const uint64 starts = shiftedUp(rows.pattern, ahead);
    ahead = lesser<uint64>(ahead + drift, ahead + drift - rows.length.value);
    return starts;
  }
};

// Heads are the first positions of the rows, among 64.
struct Heads {
  uint64 starts;
  int64 begun;  // the positions of the first row that come before them

  DEVICE Heads(const MaskRows& rows, int64 position) {
    const int64 ahead = rows.toStart(position);
    starts = shiftedUp(rows.pattern, ahead), begun = rows.length.value - ahead;
  }

  // of marks so many positions of each row, which has at least that many.
  DEVICE uint64 of(int64 count) const { return shiftedUp(starts, count) - starts | ~shiftedUp(~0ull, greater<int64>(0, count - begun)); }
};
