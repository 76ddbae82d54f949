// The lanes that windows roll along, and where each window lies.
//
// A first launch may copy the piece, in the order of travel and as 8-byte words,
// behind what earlier pieces left. Only Resume needs that.
#pragma once

#include "elements.cuh"
#include "memory.cuh"

enum WindowOperand { windowDst, windowX, windowY, windowSkip, windowRestart, windowOperands };
enum Kind { kindFloat64, kindFloat32, kindFloat16, kindBFloat16, kindInt32, kindInt64, kindBit };

// vacant, a signalling NaN, stands for an absent float.
constexpr uint64 vacant = 0x7ff0c0dec0dec0deull;

struct WindowPort {
  void* data;  // null if there is none
  int64 first, step;
};

// Times are complemented under Reverse, so that they rise.
struct Times {
  int64 address, hop, flip;

  DEVICE int64 operator[](int64 i) const { return *static_cast<const int64*>(__cvta_global_to_generic(address + i * hop)) ^ flip; }
};

// Cuts have a bit for each position of a lane, which is set where a segment starts.
struct Cuts {
  uint64* words;  // null if there are none
  int64* latest;  // for each word, the last cut up to its end, or 0
  int64 pitch;    // from a lane's words to the next one's, or 0 if they share them

  // bitsFrom returns those from a position to the end of its word.
  DEVICE uint64 bitsFrom(int64 lane, int64 position) const { return words[lane * pitch + (position >> 6)] >> (position & 63); }

  // set is for a bit that is clear.
  DEVICE void set(int64 lane, int64 position) const { atomicAdd(reinterpret_cast<uint32*>(words + lane * pitch) + (position >> 5), 1u << (position & 31)); }
};

struct Windows {
  WindowPort port[windowOperands], timePort;
  int64 srcKind, dstKind;

  uint64 *x, *y;   // y is null for one input, and x too if nothing was copied
  int64* marks;    // for a later piece, 1 for each position at which a segment starts; or null
  int64* times;    // one for each position, or null
  Cuts cuts;
  int64 lanes, positions, inherited;
  int64 indexed;   // the positions that a feed has cuts for already
  int64 across;    // whether neighbouring lanes are neighbours in those arrays

  int64 length, ahead;
  float64 minCount;
  int64 reverse, exclusive, skipNaN, keepsGaps;
  uint64 nothing;  // an absent integer
  int64 form;      // each statistic says what this is
  float64 lost;    // degrees of freedom
  float64 fraction;

  void* tree;   // of summaries
  int64 level;  // the one to build, or the highest

  Nest<windowOperands> nest;  // over the lanes, in row-major order

  DEVICE int64 index(int64 lane, int64 position, int64 count) const { return across ? position * lanes + lane : lane * count + position; }
  DEVICE int64 index(int64 lane, int64 position) const { return index(lane, position, positions); }

  // each visits so many positions, from first on, of every lane.
  template <class F> DEVICE void each(int64 first, int64 count, F visit) const {
    int64 inner = across ? lanes : count;
    NO_UNROLL for (int64 k = gridThread(); k < lanes * count; k += gridThreads()) {
      int64 major = k / inner, minor = k - major * inner;
      visit(across ? minor : major, first + (across ? major : minor));
    }
  }

  template <class F> DEVICE void eachNew(F visit) const { each(inherited, positions - inherited, visit); }

  // locate finds a new position in the operands.
  template <int n> DEVICE void locate(int64 (&at)[n], int64 lane, int64 position) const {
    UNROLL for (int i = 0; i < n; i++) at[i] = port[i].first + (position - inherited) * port[i].step;
    nest.move(at, lane);
  }

  // timesFrom gives those from a position on, in the copy if there is one.
  DEVICE Times timesFrom(int64 position = 0) const {
    const int64 first = times ? int64(times) : int64(timePort.data) + 8 * timePort.first, hop = times ? 8 : 8 * timePort.step;
    return {first + position * hop, hop, -reverse};
  }

  // segmentStart returns the first position of own's segment that the series has.
  DEVICE int64 segmentStart(int64 lane, int64 own) const {
    if (!cuts.words) return 0;
    const int64 word = lane * cuts.pitch + (own >> 6);
    const uint64 earlier = cuts.words[word] << (63 - (own & 63));
    return earlier ? own - __clzll(earlier) : own < 64 ? 0 : cuts.latest[word - 1];
  }

  // segmentEnd returns the first cut after a position, or a limit that comes before it.
  DEVICE int64 segmentEnd(int64 lane, int64 own, int64 limit) const {
    if (!cuts.words || own + 1 >= limit) return limit;
    const int64* const latest = cuts.latest + lane * cuts.pitch;
    const int64 lastWord = (limit - 1) >> 6;
    if (latest[lastWord] <= own) return limit;
    const int64 from = greater(own + 1, 64 * firstFailing((own + 1) >> 6, lastWord, [&](int64 word) { return latest[word] <= own; }));
    return lesser(limit, from + __ffsll(cuts.bitsFrom(lane, from)) - 1);
  }

  // longestAge is the most by which an element's time, or else its position, precedes that of an output whose window has it.
  DEVICE int64 longestAge() const { return length - !exclusive - ahead; }

  // isRecent reports whether a window reaches from one time back to another.
  DEVICE bool isRecent(int64 now, int64 earlier) const { return uint64(now) - uint64(earlier) <= uint64(longestAge()); }

  // reachesBack reports whether own's window starts at an earlier position, or before it.
  DEVICE bool reachesBack(int64 lane, int64 own, int64 earlier) const {
    const Times list = timesFrom();
    return earlier >= segmentStart(lane, own) && (timePort.data ? isRecent(list[own], list[earlier]) : isRecent(own, earlier));
  }
};

// firstNearEnd returns the first of [from, to) that passes a test, which all after it pass, or to.
// Its time grows with the answer's distance from the end, not with the range.
template <class F> DEVICE int64 firstNearEnd(int64 from, int64 to, F test) {
  int64 leap = 1;
  NO_UNROLL for (; to - leap >= from && test(to - leap); leap *= 8) to -= leap;
  return firstFailing(greater(from, to - leap + 1), to, [&](int64 i) { return !test(i); });
}

// firstTie returns the first position of own's segment that has its time.
DEVICE int64 firstTie(const Windows& p, int64 lane, int64 own) {
  const Times times = p.timesFrom();
  const int64 now = times[own];
  return firstNearEnd(p.segmentStart(lane, own), own, [&](int64 i) { return times[i] == now; });
}

// Bounds are a window's positions.
struct Bounds {
  int64 first, end;

  DEVICE Bounds(const Windows& p, int64 lane, int64 own) {
    const int64 earliest = p.segmentStart(lane, own);
    if (p.timePort.data) {
      const Times times = p.timesFrom();
      const int64 now = times[own];
      first = firstNearEnd(earliest, own, [&](int64 i) { return p.isRecent(now, times[i]); });
      end = p.exclusive ? firstTie(p, lane, own) : own + 1;
      return;
    }
    end = own + !p.exclusive + p.ahead;
    first = greater(earliest, end - p.length), end = lesser(end, p.positions);
    end = p.segmentEnd(lane, own, end);
  }
};
