// The blocks and starts of centered windows that restarts cut.
#pragma once

#include "window_blocks.cuh"

// A Centerer marks runs of centered windows.
struct Centerer {
  const Windows& p;
  uint32 period = 1;  // has a bit for each multiple of the length

  DEVICE explicit Centerer(const Windows& windows) : p(windows) {
    NO_UNROLL for (int64 step = p.length; step < markedSteps; step += p.length) period |= 1 << step;
  }

  // A segment's first block is what its first output sees ahead. A window that is a whole block is taken as a suffix.
  DEVICE BlockMarks marks(int64 lane, int64 first) const {
    const uint32 restarts = uint16(p.cuts.bitsFrom(lane, first));
    const int64 phase = (first - p.segmentStart(lane, first)) % p.length;
    auto eachWindowAt = [&](int64 offset, int64 passed) { return period << upToRun(offset - passed + (offset < passed ? p.length : 0)); };
    uint32 opens = eachWindowAt(p.ahead, phase), whole = eachWindowAt(p.length - 1, phase);

    // Outputs that would see past the end of their segment take no more.
    const int64 last = first + markedSteps - 1, end = p.segmentEnd(lane, last, lesser(last + 1 + p.ahead, p.positions));
    uint32 outside = end < p.positions ? ~0u << upToRun(greater<int64>(0, end - p.ahead - first)) : 0;
    NO_UNROLL for (uint32 later = restarts; later; later &= later - 1) {
      const int step = __ffs(later) - 1;
      const uint32 earlier = ~(~0u << step);
      opens = (opens & earlier) | eachWindowAt(p.ahead, 0) << step, whole = (whole & earlier) | eachWindowAt(p.length - 1, 0) << step;
      outside |= earlier & ~(earlier >> upToRun(p.ahead));
    }
    return {uint16(opens | restarts), uint16(whole | restarts), uint16(whole | outside), 0};
  }

 private:
  static DEVICE int upToRun(int64 step) { return int(lesser<int64>(markedSteps, step)); }
};

// findCenteredStarts takes less than it would to store those of a run and to load them.
template <int steps> DEVICE void findCenteredStarts(uint32 (&starts)[steps], const Windows& p, int64 lane, int64 first) {
  // Long distances lose whole periods, and so fit 32 bits. A restart's keeps more of them, to stay the later start.
  auto shortened = [](int64 distance, int periods) { return distance < startPeriod ? int(greater<int64>(0, distance)) : int(uint32(distance) % startPeriod + periods * startPeriod); };
  const int64 unclipped = first - p.longestAge();
  const int age = kept(shortened(p.longestAge(), 2)), origin = kept(uint32(unclipped) % startPeriod);
  const uint32 restarts = kept(int(p.cuts.bitsFrom(lane, first)));
  int start = origin + shortened(p.segmentStart(lane, first) - unclipped, 1);
  UNROLL for (int j = 0; j < steps; j++) starts[j] = start = greater<int>(start, kept(restarts >> j & 1) * age + origin + j);
}
