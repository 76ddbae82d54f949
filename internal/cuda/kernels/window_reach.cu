// Rolling windows by Times.
//
// A tile begins with a halo of runs that have no outputs. Each other thread takes its run from the last
// output to the first, so the windows' starts only go back. A summary that grows to the left serves them
// all, and finds each start on its way. Nothing is subtracted.
//
// For long windows the tile is a Stretch: its halo is only where they start, and a core stands for the rest.
// An exclusive window is taken to end just before its output, which is right for the first output of each time.
#include "slide_tile.cuh"

#include "window_summaries.cuh"

namespace {

// A Slot is a step's place in a lane of the tile. It is the address of its time, which spares each use a multiplication.
struct Slot {
  int address;

  DEVICE Slot operator+(int slots) const { return {address + 8 * slots}; }
  DEVICE Slot operator-(int slots) const { return *this + -slots; }
  DEVICE bool operator<(Slot other) const { return address < other.address; }
  template <class T> DEVICE T& beside(int bytes) const { return *static_cast<T*>(__cvta_shared_to_generic(address + bytes)); }
  DEVICE int64& time() const { return beside<int64>(0); }
};

// A Horizon tells where the window of one output starts.
struct Horizon {
  int64 oldest;
  Slot earliest;  // of the segment, or of the tile

  DEVICE bool sees(Slot slot) const { return !(slot < earliest) & (slot.time() >= oldest); }
};

template <class Summary> struct Reacher {
  using Word = typename Summary::Word;
  static constexpr int runSteps = Stage<Summary>::runSteps, pitch = Stage<Summary>::pitch;
  static constexpr int groupSteps = 4;  // whose prefixes are in registers at once

  // A lane's runs follow one another, each with a spare slot that is absent and has the next one's time. Absent words are as in a copy.
  struct Shared {
    Stage<Summary> moved, lanes;            // the first is as a Tile has it, and then takes the outputs
    int64 times[1 + blockThreads * pitch];  // a search may look at the one before the first
    Summary totals[blockThreads];
    uint32 cuts[blockThreads];
  };

  // A Reach sums up the slots from one on to some later one.
  struct Reach {
    Summary summary;
    Slot from;
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Summary> tile;
  const int runs = tile.runs(), firstRun = tile.firstRunByLanes();
  const Slot start{int(__cvta_generic_to_shared(shared.times + 1))}, own{kept((start + tile.run * pitch).address)};
  const int toWords = kept(int(__cvta_generic_to_shared(shared.lanes.words[0] + firstRun * pitch)) - start.address);
  int haloRuns = tile.haloRuns();

  DEVICE Reacher(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  DEVICE void run() {
    int64 firstOutput = tile.first, coreSteps = 0;
    Range outputs{0, int(lesser<int64>(s.usedRuns * runSteps, p.positions - p.inherited - firstOutput))};
    Summary core = Summary::none(p);
    if (s.bounds) {
      const Stretch<runSteps> stretch(s, tile.lane, tile.number);
      if (stretch.from == stretch.to) return;
      firstOutput = stretch.start - p.inherited, coreSteps = stretch.coreSteps, outputs = {stretch.from, stretch.to};
      haloRuns = runs - (stretch.to + runSteps - 1) / runSteps;
      if (tile.run == haloRuns && tile.isTaken()) core = static_cast<const Span<Summary>*>(s.cores)[p.index(tile.lane, tile.number, s.blocks)].summary;
    }
    const Gap gap{haloRuns, coreSteps};
    const int64 position = firstOutput + s.lead - coreSteps - haloRuns * runSteps;
    // The steps after the last output get its time and no cuts, so that their windows too have the core.
    const int end = haloRuns * runSteps + outputs.end;
    loadTimes(position, end - 1 + int(p.exclusive), gap);
    const Run<Summary> loaded(shared.moved, threadIdx.x, tile.load(shared.moved, position, runs, gap));
    lay(loaded, core);
    __syncthreads();
    if (tile.run >= haloRuns) emitRun(loaded.marks.cuts & tile.stepsBelow(end), core, tile.outputsAfterHalo(shared.moved, haloRuns));
    tile.store(shared.moved, firstOutput, tile.isTaken() ? outputs : Range{});
  }

 private:
  DEVICE uint64& word(Slot slot, int input) const { return slot.beside<uint64>(toWords + input * int(sizeof shared.lanes.words[0])); }
  DEVICE Summary at(Slot slot) const { return Summary::ofWords(p, word(slot, 0), Summary::isPaired ? word(slot, 1) : 0); }

  // loadTimes gives the steps before the lane, and those after last, the time of the nearest other.
  DEVICE void loadTimes(int64 position, int last, Gap gap) const {
    const int thread = threadIdx.x, first = int(greater<int64>(0, -position));
    const Times before = p.timesFrom(position), after = p.timesFrom(position + gap.steps);
    auto timeOf = [&](int step) {
      step = greater(first, lesser(last, step));
      return Times{step < gap.run * runSteps ? before.address : after.address, before.hop, before.flip}[step];
    };
    const Slot slot = start + (thread + thread / runSteps), spare = slot - (thread % runSteps == 0);
    auto load = [&](int turn) {
      const int hop = turn * (blockThreads / runSteps * pitch);
      (slot + hop).time() = (spare + hop).time() = timeOf(thread + turn * blockThreads);
    };
    if (runs == blockThreads) {
      UNROLL for (int turn = 0; turn < runSteps; turn++) load(turn);
    } else {
      NO_UNROLL for (int turn = 0; thread + turn * blockThreads < runs * runSteps; turn++) load(turn);
    }
    if (thread == 0 && p.exclusive) (start + runs * pitch - 1).time() = timeOf(last);
  }

  // lay puts the core, which only the first run of outputs has, into that one's total.
  DEVICE void lay(const Run<Summary>& run, const Summary& core) const {
    const uint64 absent = Summary::isFloat ? vacant : p.nothing;
    Summary total = core;
    UNROLL for (int j = 0; j < runSteps; j++) {
      uint64 x = toBits(run.x(j));
      if (Summary::isFloat && x == vacant) x = toBits(float64(NAN));
      word(own + j, 0) = run.marks.absent & 1 << j ? absent : x;
      if (Summary::isPaired) word(own + j, 1) = toBits(run.y(j));
      total = total.plus(run.at(p, j));
    }
    word(own + runSteps, 0) = absent;
    shared.totals[firstRun + tile.run] = total, shared.cuts[firstRun + tile.run] = run.marks.cuts;
  }

  DEVICE void takeSlot(Reach& r) const { r.from = r.from - 1, r.summary = at(r.from).plus(r.summary); }

  DEVICE void extend(Reach& r, Horizon h) const {
    NO_UNROLL while (h.sees(r.from - 1)) takeSlot(r);
  }

  // leap takes the whole runs that a window has before r, and the slots on the way to them.
  DEVICE void leap(Reach& r, Horizon h) const {
    const int run = uint32(r.from.address - start.address) / (8 * pitch);
    Slot next = start + (run - 1) * pitch;
    auto seesRun = [&] { return !(next < h.earliest) && h.sees(next); };
    if (!seesRun()) return;
    NO_UNROLL while (next + pitch < r.from) takeSlot(r);
    const Summary* total = shared.totals + firstRun + run;
    NO_UNROLL do r.summary = (--total)->plus(r.summary), next = next - pitch;
    while (seesRun());
    r.from = next + pitch;
  }

  // An exclusive window's cut comes a step early, at a slot that has the time of the segment before.
  DEVICE Slot firstAfter(Slot cut) const { return cut + int(p.exclusive); }

  // segmentStart returns the first slot of the segment that the thread's run continues.
  DEVICE Slot segmentStart() const {
    constexpr int probedRuns = 2;  // before the halo: a reach may end at a spare slot, and leap looks a run further
    NO_UNROLL for (int run = tile.run - 1, farthest = s.bounds ? 0 : greater(0, tile.run - haloRuns - probedRuns); p.cuts.words && run >= farthest; run--) {
      if (const uint32 cuts = shared.cuts[firstRun + run]) return firstAfter(start + (run * pitch + 31 - __clz(cuts)));
    }
    return start;
  }

  // In emitRun, left ends at the run's start once the windows have that. Until then it ends where each needs.
  DEVICE void emitRun(uint32 cuts, const Summary& core, Word* outputs) const {
    const int64 age = p.longestAge();
    const Slot earliest = segmentStart(), firstOutput{kept((own + int(p.exclusive)).address)};
    auto horizonOf = [&](int step) {
      Horizon h{greater((firstOutput + step).time(), lowest<int64>() + age) - age, earliest};
      if (cuts) seldom(), h.earliest = cuts << (31 - step) ? firstAfter(own + (step - __clz(cuts << (31 - step)))) : earliest;
      return h;
    };
    Reach left{core, own};
    bool startsInRun = true;
    NO_UNROLL for (int step = runSteps - groupSteps; step >= 0; step -= groupSteps) {
      const Slot group = own + step;
      Horizon h = horizonOf(step + groupSteps - 1);
      if (startsInRun && step < runSteps - groupSteps) left = {Summary::none(p), own};
      if (startsInRun) startsInRun = !h.sees(own);
      Summary rest = Summary::none(p), prefixes[groupSteps];
      if (!startsInRun) {
        leap(left, h);
        NO_UNROLL for (Slot earlier = own; earlier < group; earlier = earlier + groupSteps) {
          UNROLL for (int j = 0; j < groupSteps; j++) rest = rest.plus(at(earlier + j));
        }
      }
      UNROLL for (int j = 0; j < groupSteps; j++) prefixes[j] = rest = rest.plus(at(group + j));
      bool startsInGroup = startsInRun;
      UNROLL for (int j = groupSteps - 1; j >= 0; j--) {
        if (j < groupSteps - 1) h = horizonOf(step + j);
        if (startsInGroup) {
          seldom(), startsInGroup = !h.sees(group);
          left = {Summary::none(p), group + (startsInGroup ? j + 1 : 0)};
          if (startsInGroup) prefixes[j] = Summary::none(p);
        }
        extend(left, h);
        outputs[step + j] = fromBits<Word>(left.summary.plus(prefixes[j]).result(p));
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

// bound_stretches finds the first output on or after each diagonal. Lanes that restart alike share those.
KERNEL(bound_stretches, Sliding) {
  const Windows& w = p.windows;
  eachIndex((w.cuts.pitch ? w.lanes : 1) * (p.blocks + 1), [&](int64 k) {
    const int64 lane = k / (p.blocks + 1), diagonal = (k - lane * (p.blocks + 1)) * p.length;
    auto amongOutputs = [&](int64 position) { return greater(w.inherited, lesser(position, w.positions)); };
    p.bounds[k] = firstFailing(amongOutputs((diagonal + 1) / 2), amongOutputs(diagonal), [&](int64 own) { return w.reachesBack(lane, own, diagonal - 1 - own); });
  });
}

#define STATISTIC(name, Summary) \
  KERNEL(reach_##name, Sliding) { reach<Summary>(p); }

EACH_SUMMARY(STATISTIC)
