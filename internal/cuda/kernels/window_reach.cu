// Rolling windows by Times that reach back less than a tile.
//
// A tile begins with a halo of runs that have no outputs. Each other thread takes its run from the last
// output to the first, so the windows' starts only go back. A summary that grows to the left serves them
// all, and finds each start on its way. Nothing is subtracted.
#include "slide_tile.cuh"

#include "window_summaries.cuh"

namespace {

template <class Summary> struct Reacher {
  using Word = typename Summary::Word;
  static constexpr int runSteps = Stage<Summary>::runSteps, pitch = Stage<Summary>::pitch;
  static constexpr int groupSteps = 4;  // whose prefixes are in registers at once

  // A lane's runs follow one another, each with a spare slot that is absent. Absent words are as in a copy.
  struct Shared {
    Stage<Summary> moved, lanes;            // the first is as a Tile has it, and then takes the outputs
    int64 times[blockThreads * pitch + 1];  // they rise, and start at 1
    Summary totals[blockThreads];
    uint32 cuts[blockThreads];
  };

  // A Reach sums up the slots from one on to some later one.
  struct Reach {
    Summary summary;
    int from;
  };

  // A Horizon tells where the window of one output starts.
  struct Horizon {
    int64 now;
    int earliest;  // the slot that starts the segment, or the tile
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Summary> tile;
  const int runs = blockThreads >> int(s.laneBits), haloRuns = runs - int(s.usedRuns);
  const int firstRun = (threadIdx.x - tile.run * tile.pitch) * (p.across ? runs : 1);  // of the lane
  const int own = tile.run * pitch;
  Word* const words = shared.lanes.words[0] + kept(firstRun * pitch);
  const int64* const times = shared.times + 1;
  const uint64 length = p.length;

  DEVICE Reacher(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  DEVICE void run() {
    const int64 position = tile.first + s.lead - haloRuns * runSteps;
    loadTimes(position);
    const Run<Summary> loaded(shared.moved, threadIdx.x, tile.load(shared.moved, position, runs));
    lay(loaded);
    __syncthreads();
    if (tile.run >= haloRuns) emitRun(loaded.marks.cuts, loaded.words - haloRuns * tile.pitch * pitch);
    tile.store(shared.moved);
  }

 private:
  DEVICE void loadTimes(int64 position) {
    const int last = int(lesser<int64>(runs * runSteps, p.positions - position)) - 1, first = int(greater<int64>(0, -position));
    _Pragma("unroll 4") for (int slot = threadIdx.x; slot < runs * pitch; slot += blockThreads) {
      const int step = slot - uint32(slot + 1) / pitch;
      shared.times[1 + slot] = p.timeAt(position + greater(first, lesser(last, step)));
    }
  }

  DEVICE void lay(const Run<Summary>& run) {
    const Word absent = fromBits<Word>(Summary::isFloat ? vacant : p.nothing);
    Summary total = Summary::none(p);
    UNROLL for (int j = 0; j <= runSteps; j++) {
      const bool isPresent = j < runSteps && !(run.marks.absent & 1 << j);
      words[own + j] = isPresent ? quieted(run.x(j)) : absent;
      if (Summary::isPaired) words[blockThreads * pitch + own + j] = isPresent ? run.y(j) : 0;
      if (j < runSteps) total = total.plus(run.at(p, j));
    }
    shared.totals[firstRun + tile.run] = total, shared.cuts[firstRun + tile.run] = run.marks.cuts;
  }

  // quieted keeps a present NaN from passing for a vacant one.
  static DEVICE Word quieted(Word x) { return Summary::isFloat && toBits(x) == vacant ? fromBits<Word>(toBits(float64(NAN))) : x; }

  DEVICE Summary at(int slot) const { return Summary::ofWords(p, toBits(words[slot]), Summary::isPaired ? toBits(words[blockThreads * pitch + slot]) : 0); }
  DEVICE bool sees(Horizon h, int slot) const { return (slot >= h.earliest) & (uint64(h.now) - uint64(times[slot]) < length); }
  DEVICE void takeSlot(Reach& r) const { r.summary = at(--r.from).plus(r.summary); }

  // leap takes the whole runs that a window has before r, and the slots on the way to them.
  DEVICE void leap(Reach& r, Horizon h) const {
    const int run = uint32(r.from) / pitch;
    if (run == 0 || !sees(h, (run - 1) * pitch)) return;
    NO_UNROLL while (r.from > run * pitch) takeSlot(r);
    const Summary* total = shared.totals + firstRun + run;
    NO_UNROLL do r.summary = (--total)->plus(r.summary), r.from -= pitch;
    while (r.from > 0 && sees(h, r.from - pitch));
  }

  DEVICE void extend(Reach& r, Horizon h) const {
    NO_UNROLL while (sees(h, r.from - 1)) takeSlot(r);
  }

  // segmentStart returns the slot of the last cut before the thread's run.
  DEVICE int segmentStart() const {
    NO_UNROLL for (int run = tile.run - 1; p.starts && run >= tile.run - haloRuns; run--) {
      if (const uint32 cuts = shared.cuts[firstRun + run]) return run * pitch + 31 - __clz(cuts);
    }
    return 0;
  }

  DEVICE void emitRun(uint32 cuts, Word* outputs) const {
    const int earliest = segmentStart();
    auto horizonOf = [&](int step) {
      const uint32 passed = cuts << (31 - step);
      return Horizon{times[own + step], passed ? own + step - __clz(passed) : earliest};
    };
    Reach beforeRun{Summary::none(p), own};
    NO_UNROLL for (int group = runSteps - groupSteps; group >= 0; group -= groupSteps) {
      const Horizon last = horizonOf(group + groupSteps - 1);
      Reach before{Summary::none(p), own + group};
      bool isNear = !sees(last, own);  // whether a window may start within the group
      if (!isNear) {
        leap(beforeRun, last), extend(beforeRun, last);
        before = beforeRun;
        NO_UNROLL for (int slot = own; slot < own + group; slot += groupSteps) {
          UNROLL for (int j = 0; j < groupSteps; j++) before.summary = before.summary.plus(at(slot + j));
        }
      }
      Summary prefixes[groupSteps];
      UNROLL for (int j = 0; j < groupSteps; j++) prefixes[j] = j > 0 ? prefixes[j - 1].plus(at(own + group + j)) : at(own + group);
      UNROLL for (int j = groupSteps - 1; j >= 0; j--) {
        const Horizon h = horizonOf(group + j);
        if (isNear) {
          seldom(), isNear = !sees(h, own + group);
          before = {Summary::none(p), own + group + (isNear ? j + 1 : 0)};
          if (isNear) prefixes[j] = Summary::none(p);
        }
        extend(before, h);
        outputs[group + j] = fromBits<Word>(before.summary.plus(prefixes[j]).result(p));
      }
    }
  }
};

template <class Summary> DEVICE void reach(const Sliding& s) {
  __shared__ typename Reacher<Summary>::Shared shared;
  TRAIT(runSteps, Reacher<Summary>::runSteps);
  Reacher<Summary>(s, shared).run();
}

}  // namespace

#define STATISTIC(name, Summary) \
  KERNEL(reach_##name, Sliding) { reach<Summary>(p); }

EACH_SUMMARY(STATISTIC)
