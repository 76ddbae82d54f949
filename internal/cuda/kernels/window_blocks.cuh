// Windows of varying length: those by Times, and centered ones that restarts cut.
//
// Van Herk's method serves these too. The lane is cut into blocks such that each window is a suffix of one and a prefix of
// the next. By Times a block is a duration of one window; a centered lane's blocks are counted from each segment's start.
// First passes, which need no element and so serve all lanes that restart alike, mark those and find the starts by Times.
#pragma once

#include "window_series.cuh"

constexpr int markedSteps = 16;

// BlockMarks have a bit for each step of a run.
struct alignas(8) BlockMarks {
  uint16 opens;    // a block, with the element there
  uint16 cuts;     // the prefix starts anew at the output there
  uint16 outside;  // what enters at that output is not in its prefix
  uint16 ties;     // it has the window of the one before
};

// A start is a window's first position, give or take a multiple of the period, which is the most that a tile has. Or else it is noSuffix.
constexpr uint32 startPeriod = 1024, noSuffix = 0x8000;

struct alignas(packBytes) Starts {
  static constexpr int steps = markedSteps / 2;

  uint32 pairs[steps / 2];

  static DEVICE Starts of(const uint32* starts) {
    Starts packed;
    UNROLL for (int i = 0; i < steps / 2; i++) packed.pairs[i] = starts[2 * i + 1] * 0x10000 + starts[2 * i];
    return packed;
  }

  // What at returns may have junk above its 16 bits.
  DEVICE uint32 at(int step) const { return pairs[step / 2] >> step % 2 * 16; }
};

// A Boundary lies between two stretches. It is where the merge of the outputs with the elements that leave before
// them crosses a diagonal (Odeh and others' merge path), so a stretch has a fixed number of the two, however uneven the times.
struct alignas(packBytes) Boundary {
  int64 output;             // the first after it
  int64 middle, prefixEnd;  // where the prefix of the one before starts, and how far it may reach
  int64 firstTie;           // the first output with the same window
};

// A part is the stretches that are searched together. One that ends within a run knows only some of its starts, so each keeps its own copy of that.
struct Blocks {
  int64 stretches, stretchLength;  // a lane has an even number
  int64 parts, partBits;           // by Times; a part has 2^partBits stretches
  int64 runs;                      // in a lane
  int64 isShared;                  // whether these arrays have one lane for all
  Boundary* boundaries;
  BlockMarks* marks;
  Starts* starts;  // null for centered windows

  DEVICE Boundary& boundary(int64 lane, int64 number) const { return boundaries[(isShared ? 0 : lane) * (stretches + 1) + number]; }
  DEVICE BlockMarks& marksAt(int64 lane, uint64 position) const { return marks[(isShared ? 0 : lane) * runs + position / markedSteps]; }

  DEVICE void setRun(int64 lane, int64 part, int64 position, BlockMarks own, const uint32 (&ownStarts)[markedSteps]) const {
    marksAt(lane, position) = own;
    Starts* const first = startsAt(lane, part, position);
    UNROLL for (int half = 0; half < 2; half++) storeGlobal(first + halvesApart * half, Pack<Starts, 1>{Starts::of(ownStarts + half * Starts::steps)});
  }

  // getStarts takes those of a run, or of half of one.
  template <int halves> DEVICE void getStarts(Starts (&own)[halves], int64 lane, int64 part, int64 position) const {
    const Starts* const first = startsAt(lane, part, position);
    UNROLL for (int half = 0; half < halves; half++) own[half] = first[halvesApart * half];
  }

  // leaving returns the first element that has not left at a boundary. No window before it starts later, and none after it earlier.
  DEVICE int64 leaving(const Windows& p, int64 number, int64 output) const { return lesser(number * stretchLength - output, p.positions - 1); }

 private:
  // The halves of two runs are interleaved, so that neighbouring threads fill a sector.
  static constexpr int halvesApart = 2;

  DEVICE Starts* startsAt(int64 lane, int64 part, uint64 position) const {
    const uint64 run = (isShared ? 0 : lane) * (runs + parts) + part + position / markedSteps;
    return starts + 2 * (run & ~1ull) + run % 2 + position / Starts::steps % 2 * halvesApart;
  }
};

// A launch by Times lowers found[0] to 0 if a time goes back within a segment, and else to 1 more than the first
// position that a lane's last window has. It takes from found[1] a bound on how far a window goes back.
struct Marking {
  Blocks blocks;
  uint64* found;
  int64 lanesEach;  // for a block, which is 1 unless a lane is one part
  Windows windows;
};
