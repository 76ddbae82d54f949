// What the windows may need before their tiles: a copy of the series, and its cuts.
#include "prelude.cuh"

#include "window_words.cuh"

// gather also sets the cuts, which begin clear, if it keeps marks.
KERNEL(gather, Windows) {
  p.each(p.indexed, p.marks ? p.inherited - p.indexed : 0, [&](int64 lane, int64 own) {
    if (p.marks[p.index(lane, own)]) p.cuts.set(lane, own);
  });
  p.eachNew([&](int64 lane, int64 own) {
    int64 at[windowOperands], i = p.index(lane, own);
    p.locate(at, lane, own);
    const Reading reading(p, at);
    p.x[i] = reading.x;
    if (p.y) p.y[i] = reading.y;
    if (p.marks) {
      p.marks[i] = isMarked(p.port[windowRestart], at[windowRestart]);
      if (p.marks[i]) p.cuts.set(lane, own);
    }
    if (p.times && lane == 0) p.times[own] = static_cast<const int64*>(p.timePort.data)[p.timePort.first + (own - p.inherited) * p.timePort.step];
  });
}

// find_cuts takes those from the mask, unless gather has. It leaves each word's last, for a running maximum to spread.
KERNEL(find_cuts, Windows) {
  p.each(p.indexed / 64, (p.positions + 63) / 64 - p.indexed / 64, [&](int64 lane, int64 word) {
    const int64 i = lane * p.cuts.pitch + word, first = 64 * word;
    if (!p.marks) {
      int64 at[windowOperands];
      p.locate(at, lane, first);
      p.cuts.words[i] = loadBits(p.port[windowRestart].data, at[windowRestart], p.port[windowRestart].step, int(lesser<int64>(64, p.positions - first)));
    }
    p.cuts.latest[i] = p.cuts.words[i] ? first + 63 - __clzll(p.cuts.words[i]) : 0;
  });
}
