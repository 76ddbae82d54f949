// The stretches of window_reach.cu's tiles, and what their blocks have beyond them.
#pragma once

#include "window_suffixes.cuh"

#include "window_tree.cuh"

// The sliding's nodes, which are null where windows are short, each sum up nodeSteps positions. Its blocks counts them.
struct Reaching {
  Blocks blocks;
  int64 nodeSteps;
  void* carries;  // for each boundary of each lane, or null if a tile has whole lanes
  Sliding sliding;
};

// A Carry is the window that lies across a boundary, less the runs that the tiles on either side have of it.
template <class Summary> struct Carry {
  Node<Summary> suffix, prefix;
  uint64 tied;  // the result of outputs on both sides that share a window
};

// A Stretch is the positions of a tile, which are counted from the start of a run.
template <class Summary> struct Stretch {
  static constexpr int runSteps = Stage<Summary>::runSteps;

  int64 opening, closing;  // boundaries
  int64 start, leavingStart;
  Range outputs;
  int leavingRuns;

  DEVICE int runs() const { return uint32(outputs.end + runSteps - 1) / runSteps; }
  DEVICE bool fits(const Sliding& s) const { return greater(runs(), leavingRuns) <= int(s.usedRuns); }

  DEVICE Stretch(const Reaching& r, int64 lane, int64 number, int stretches) {
    const Windows& p = r.sliding.windows;
    opening = number, closing = number + stretches;
    const int64 first = r.blocks.boundary(lane, opening).output, end = r.blocks.boundary(lane, closing).output;
    start = first & -runSteps, leavingStart = r.blocks.leaving(p, opening, first) & -runSteps;
    outputs = {int(first - start), int(end - start)}, leavingRuns = uint32(r.blocks.leaving(p, closing, end) - leavingStart) / runSteps + 1;
  }
};

// fold sums up some positions: the whole nodes among them if there are such, and the elements on either side.
template <class Summary> DEVICE Summary fold(const Reaching& r, int64 lane, int64 first, int64 end) {
  const Sliding& s = r.sliding;
  const Windows& p = s.windows;
  Summary total = Summary::none(p);
  NO_UNROLL for (int64 stop = s.nodes ? lesser(end, (first + r.nodeSteps - 1) & -r.nodeSteps) : end; first < end; stop = end) {
    int64 at[windowOperands];
    p.locate(at, lane, first);
    NO_UNROLL for (; first < stop; first++) {
      const Reading reading = Reading::of(p, lane, first, at);
      total = total.plus(Summary::ofWords(p, reading.x, reading.y));
      UNROLL for (int i = 0; i < windowOperands; i++) at[i] += p.port[i].step;
    }
    if (end - first >= r.nodeSteps) {
      total = total.plus(foldRange(Level<Span<Summary>>{p, s.nodes, s.blocks}, lane, first / r.nodeSteps, end / r.nodeSteps).summary);
      first = end & -r.nodeSteps;
    }
  }
  return total;
}

// findCarries takes the boundaries within pairs of stretches last, since only a pair that is split needs its own.
template <class Summary> DEVICE void findCarries(const Reaching& r) {
  TRAIT(stateBytes, int(sizeof(Carry<Narrowed<Summary>>)));
  constexpr int runSteps = Stage<Summary>::runSteps;
  const Windows& p = r.sliding.windows;
  const int64 pairs = r.blocks.stretches / 2;
  p.each(0, 2 * pairs + 1, [&](int64 lane, int64 turn) {
    const int64 number = turn <= pairs ? 2 * turn : 2 * (turn - pairs) - 1;
    if (number & 1 && r.blocks.isShared && Stretch<Summary>(r, lane, number - 1, 2).fits(r.sliding)) return;
    const Boundary boundary = r.blocks.boundary(lane, number);
    const int64 leaving = r.blocks.leaving(p, number, boundary.output);
    auto& carry = static_cast<Carry<Narrowed<Summary>>*>(r.carries)[p.index(lane, number, 2 * pairs + 1)];
    enum { suffix, prefix, tied };
    NO_UNROLL for (int part = suffix; part <= (boundary.firstTie < boundary.output ? tied : prefix); part++) {
      const int64 first = part == suffix ? (leaving & -runSteps) + runSteps : part == prefix ? boundary.middle : leaving;
      const int64 end = part == suffix ? boundary.middle : part == prefix ? lesser((boundary.output & -runSteps) + r.sliding.lead, boundary.prefixEnd) : boundary.firstTie;
      const Summary total = fold<Summary>(r, lane, first, end);
      if (part == tied) carry.tied = total.result(p);
      else (part == suffix ? carry.suffix : carry.prefix).summary = narrowed(total);
    }
  });
}
