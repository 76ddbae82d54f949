// The passes that find the blocks, starts and stretches of window_blocks.cuh.
#define BLOCK_THREADS 64
#include "prelude.cuh"

#include "window_centered.cuh"
#include "window_times.cuh"

namespace {

// outputsBefore counts those whose position plus that of their start is less than a diagonal.
DEVICE int64 outputsBefore(const Windows& p, int64 lane, int64 diagonal) {
  const int64 fewest = lesser((diagonal + 1) / 2, p.positions), most = lesser(diagonal, p.positions);
  return diagonal - firstNearEnd(diagonal - most, diagonal - fewest, [&](int64 start) { return p.reachesBack(lane, diagonal - 1 - start, start); });
}

DEVICE Boundary boundaryAt(const Windows& p, int64 lane, int64 output, int64 leaving) {
  if (output == 0) return {};
  const int64 last = output - 1;
  if (!p.timePort.data) {
    const int64 segment = p.segmentStart(lane, last), end = Bounds(p, lane, last).end;
    return {output, lesser(segment + p.ahead + (output - segment) / p.length * p.length, end), end, output};
  }
  // A block that starts before the leaving element has no later outputs, which alone need its prefix.
  const Clock clock(p);
  const uint64 opening = clock.blockStart(clock.times[last]);
  const int64 middle = firstFailing(leaving, last, [&](int64 i) { return uint64(clock.times[i]) < opening; });
  return {output, middle, output, p.exclusive && output < p.positions ? firstTie(p, lane, output) : output};
}

}  // namespace

KERNEL(bound_stretches, Marking) {
  const Windows& w = p.windows;
  const Blocks& b = p.blocks;
  eachIndex(w.lanes * (b.stretches + 1), [&](int64 k) {
    const int64 lane = k / (b.stretches + 1), number = k - lane * (b.stretches + 1), output = outputsBefore(w, lane, number * b.stretchLength);
    b.boundaries[k] = boundaryAt(w, lane, output, b.leaving(w, number, output));
    if (p.found && number == b.stretches) atomicMin(p.found, uint64(1 + Bounds(w, lane, w.positions - 1).first));
  });
}

KERNEL(mark_by_times, Marking) { Searcher{p}.run(); }

KERNEL(mark_centered, Marking) {
  const Centerer centerer{p.windows};
  eachIndex(p.windows.lanes * p.blocks.runs, [&](int64 k) {
    const int64 lane = p.blocks.isShared ? 0 : k / p.blocks.runs, first = markedSteps * (k - lane * p.blocks.runs);
    p.blocks.marksAt(lane, first) = centerer.marks(lane, first);
  });
}
