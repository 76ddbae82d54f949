// The short pieces of a feed, which must not cost a window each. They are appended to a copy that has room to
// spare, with its lanes side by side. A thread takes a lane through two stacks or, for quantiles, two heaps.
#include "prelude.cuh"

#include "window_heaps.cuh"
#include "window_stacks.cuh"
#include "window_summaries.cuh"

struct Feed {
  int64 room;  // for the positions of a lane, which is twice as many as it opened with
  HeapStore heaps;
  StackStore stacks;
  int64 mostMoves;   // of elements into and out of a lane's heaps, or into its stacks, for one output
  int64* findings;   // check_times sets one for each Finding
  Bounds* byTimes;   // and these, for each new step of each lane that has cuts of its own; or null
  uint64* keys;      // of the inherited positions, lane by lane, for a sort
  int64* positions;  // of those keys
  Windows windows;

  DEVICE Heaps heapsOf(int64 lane, const Halves& halves) const { return {windows, lane, heaps, room, halves}; }

  DEVICE Bounds& foundAt(int64 lane, int64 own) const { return byTimes[windows.cuts.pitch ? windows.index(lane, own - windows.inherited) : own - windows.inherited]; }
  DEVICE Bounds windowAt(int64 lane, int64 own) const { return byTimes ? foundAt(lane, own) : Bounds(windows, lane, own); }

  // isLeap reports whether the window of a position is too far from the last for the heaps or the stacks.
  DEVICE bool isLeap(int64 lane, int64 own, Bounds window) const {
    const Bounds last(windows, lane, own - 1);
    if (heaps.entries) return Heaps::movesBetween(last, window) > mostMoves;
    const int64 frontEnd = Bounds(windows, lane, room / 2 - 1).end;
    return window.first > greater(frontEnd, windows.segmentStart(lane, own)) || window.end - greater(last.end, window.first) > mostMoves;
  }
};

enum Finding { timesFall, windowLeaps };

KERNEL(check_times, Feed) {
  const Windows& w = p.windows;
  w.eachNew([&](int64 lane, int64 own) {
    const Times times = w.timesFrom(own);
    if (times[0] < times[-1] && w.segmentStart(lane, own) < own) p.findings[timesFall] = true;
    if (p.isLeap(lane, own, p.foundAt(lane, own) = Bounds(w, lane, own))) p.findings[windowLeaps] = true;
  });
}

// The sort puts the last inherited window's numbers first, then its NaNs, and then all else.
constexpr uint64 keyOfNaN = lastKeyOf<float64> - 1;

KERNEL(key_window, Feed) {
  const Windows& w = p.windows;
  w.each(0, w.inherited, [&](int64 lane, int64 position) {
    const Bounds window(w, lane, w.inherited - 1);
    const uint64 word = w.x[w.index(lane, position)];
    const bool isHeld = position >= window.first && position < window.end && word != vacant;
    p.keys[lane * w.inherited + position] = isHeld ? lesser(keyOf(fromBits<float64>(word)), keyOfNaN) : lastKeyOf<float64>;
    p.positions[lane * w.inherited + position] = position;
  });
}

// A sorted list is a heap already.
KERNEL(fill_heaps, Feed) {
  const Windows& w = p.windows;
  w.each(0, w.inherited, [&](int64 lane, int64 rank) {
    const uint64* const keys = p.keys + lane * w.inherited;
    auto countBelow = [&](uint64 key) { return int(firstFailing(0, w.inherited, [&](int64 i) { return keys[i] < key; })); };
    const int numbers = countBelow(keyOfNaN), lower = Heaps::lowerCount(w, numbers);
    if (rank < numbers) p.heapsOf(lane, {{lower}}).placeSorted(int(rank), elementOf<float64>(keys[rank], false), int(p.positions[lane * w.inherited + rank]));
    if (rank > 0) return;
    const Bounds window(w, lane, w.inherited - 1);
    p.heaps.halves[lane] = {{lower, numbers - lower}, countBelow(lastKeyOf<float64>) - numbers, int(window.first), int(window.end)};
  });
}

KERNEL(feed_quantile, Feed) {
  const Windows& w = p.windows;
  eachIndex(w.lanes, [&](int64 lane) {
    Heaps heaps = p.heapsOf(lane, p.heaps.halves[lane]);
    NO_UNROLL for (int64 own = w.inherited; own < w.positions; own++) {
      heaps.moveTo(p.windowAt(lane, own));
      setOutput(w, lane, own, toBits(heaps.quantile()));
    }
    p.heaps.halves[lane] = heaps.halves;
  });
}

// fillStacks takes the chunks at level 0, and then joins them.
template <class Summary> DEVICE void fillStacks(const Feed& p) {
  TRAIT(stateBytes, int(sizeof(Summary)));
  const Windows& w = p.windows;
  w.each(0, w.level == 0 ? p.stacks.chunks : 1, [&](int64 lane, int64 chunk) {
    const Stacks<Summary> stacks{w, lane, p.stacks};
    w.level == 0 ? stacks.sumUpChunk(chunk) : stacks.joinChunks();
  });
}

template <class Summary> DEVICE void feed(const Feed& p) {
  TRAIT(stateBytes, int(sizeof(typename Stacks<Summary>::Prefix)));
  const Windows& w = p.windows;
  eachIndex(w.lanes, [&](int64 lane) {
    const Stacks<Summary> stacks{w, lane, p.stacks};
    auto prefix = stacks.prefix();
    NO_UNROLL for (int64 own = w.inherited; own < w.positions; own++) {
      setOutput<Summary::isFloat>(w, lane, own, stacks.moveTo(prefix, p.windowAt(lane, own)).result(w));
    }
    stacks.keep(prefix);
  });
}

#define STATISTIC(name, Summary)                         \
  KERNEL(stack_##name, Feed) { fillStacks<Summary>(p); } \
  KERNEL(feed_##name, Feed) { feed<Summary>(p); }

EACH_SUMMARY(STATISTIC)
