// The blocks and starts of centered windows that restarts cut.
#pragma once

#include "window_blocks.cuh"

// A Centerer takes a run of centered windows, given the segment that it starts in and its restarts.
struct Centerer {
  const Windows& p;
  uint32 period = 1;  // has a bit for each multiple of the length

  DEVICE explicit Centerer(const Windows& windows) : p(windows) {
    NO_UNROLL for (int64 step = p.length; step < markedSteps; step += p.length) period |= 1 << step;
  }

  // A segment's first block is what its first output sees ahead. A window that is a whole block is taken as a suffix.
  DEVICE BlockMarks marks(int64 lane, int64 first, int64 segment, uint32 restarts) const {
    uint32 opens = restarts, cuts = restarts, outside = 0, later = restarts & ~1u;
    int64 phase = (first - segment) % p.length;
    NO_UNROLL for (int step = 0;; step = __ffs(later) - 1, later &= later - 1, segment = first + step, phase = 0) {
      const int64 end = later ? __ffs(later) - 1 : seenEnd(lane, first, segment) - first;
      const uint32 own = stepsFrom(step) & ~stepsFrom(end);
      auto eachWindowAt = [&](int64 offset) { return period << step << upToRun(offset - phase + (offset < phase ? p.length : 0)) & own; };
      const uint32 whole = eachWindowAt(p.length - 1);
      opens |= eachWindowAt(p.ahead), cuts |= whole, outside |= whole | (own & stepsFrom(end - p.ahead));
      if (!later) return {uint16(opens), uint16(cuts), uint16(outside), 0};
    }
  }

  DEVICE void findStarts(uint32* starts, int64 first, int64 segment, uint32 restarts) const {
    // Distances lose whole periods, and so fit 32 bits.
    auto shortened = [](int64 steps) { return steps < startPeriod ? int(greater<int64>(0, steps)) : int(uint32(steps) % startPeriod + startPeriod); };
    const int64 unclipped = first - p.longestAge();
    const int age = kept(shortened(p.longestAge())), origin = kept(uint32(unclipped) % startPeriod);
    int clipped = origin + shortened(segment - unclipped);
    if (restarts == 0) {
      UNROLL for (int j = 0; j < markedSteps; j++) starts[j] = greater(clipped, origin + j);
    } else {
      UNROLL for (int j = 0; j < markedSteps; j++) clipped = restarts & 1 << j ? origin + age + j : clipped, starts[j] = greater(clipped, origin + j);
    }
  }

 private:
  static DEVICE int upToRun(int64 step) { return int(lesser<int64>(markedSteps, greater<int64>(0, step))); }
  static DEVICE uint32 stepsFrom(int64 step) { return ~0u << upToRun(step); }

  // seenEnd returns the end of a segment that outlasts the run, or any other that the same outputs see.
  DEVICE int64 seenEnd(int64 lane, int64 first, int64 segment) const {
    const int64 end = lesser(first + markedSteps + p.ahead, p.positions);
    auto isInSegment = [&](int64 i) { return p.segmentStart(lane, i) == segment; };
    return isInSegment(end - 1) ? first + markedSteps + p.ahead : firstFailing(lesser(first + greater<int64>(markedSteps, p.ahead), end), end, isInSegment);
  }
};
