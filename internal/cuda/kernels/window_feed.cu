// The short pieces of a feed, which must not cost a window each. They are appended to a copy that has room to
// spare, with its lanes side by side. Summaries come from a tree over that copy, and quantiles from two heaps.
#include "prelude.cuh"

#include "window_heaps.cuh"
#include "window_summaries.cuh"
#include "window_tree.cuh"

struct Feed {
  int64 room;  // for the positions of a lane
  HeapStore heaps;
  int64 mostMoves;   // of elements into and out of a lane's heaps, for one output
  int64* findings;   // check_times sets one for each Finding
  uint64* keys;      // of the inherited positions, lane by lane, for a sort
  int64* positions;  // of those keys
  Windows windows;

  DEVICE Heaps heapsOf(int64 lane, const Halves& halves) const { return {windows, lane, heaps, room, halves}; }
};

enum Finding { timesFall, windowLeaps };

KERNEL(check_times, Feed) {
  const Windows& w = p.windows;
  w.eachNew([&](int64 lane, int64 own) {
    const Times times = w.timesFrom(own);
    if (times[0] < times[-1] && w.segmentStart(lane, own) < own) p.findings[timesFall] = true;
    if (p.heaps.entries && Heaps::movesBetween({w, lane, own - 1}, {w, lane, own}) > p.mostMoves) p.findings[windowLeaps] = true;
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
      heaps.moveTo({w, lane, own});
      setOutput(w, lane, own, toBits(heaps.quantile()));
    }
    p.heaps.halves[lane] = heaps.halves;
  });
}

template <class Summary> DEVICE Level<Summary, true> leavesOf(const Feed& p) { return {p.windows, nullptr, p.room}; }

template <class Summary> DEVICE void feed(const Feed& p) {
  const Windows& w = p.windows;
  w.eachNew([&](int64 lane, int64 own) {
    const Bounds window(w, lane, own);
    setOutput<Summary::isFloat>(w, lane, own, foldRange(leavesOf<Summary>(p), lane, window.first, window.end).result(w));
  });
}

#define STATISTIC(name, Summary)                             \
  KERNEL(grow_##name, Feed) { build(leavesOf<Summary>(p)); } \
  KERNEL(feed_##name, Feed) { feed<Summary>(p); }

EACH_SUMMARY(STATISTIC)
