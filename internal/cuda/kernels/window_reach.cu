// Rolling windows by Times that reach back less than a tile.
//
// A tile begins with a halo of runs that have no outputs. Each other thread takes its run from the last
// output to the first, so the windows' starts only go back. A summary that grows to the left serves them
// all, and finds each start on its way. Nothing is subtracted.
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

  // A lane's runs follow one another, each with a spare slot that is absent. Absent words are as in a copy.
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
  const int runs = tile.runs(), haloRuns = tile.haloRuns(), firstRun = tile.firstRunByLanes();
  const Slot start{int(__cvta_generic_to_shared(shared.times + 1))}, own{kept((start + tile.run * pitch).address)};
  const int toWords = kept(int(__cvta_generic_to_shared(shared.lanes.words[0] + firstRun * pitch)) - start.address);

  DEVICE Reacher(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  DEVICE void run() {
    const int64 position = tile.haloStart();
    loadTimes(position);
    const Run<Summary> loaded(shared.moved, threadIdx.x, tile.load(shared.moved, position, runs));
    lay(loaded);
    __syncthreads();
    if (tile.run >= haloRuns) emitRun(loaded.marks.cuts, tile.outputsAfterHalo(shared.moved));
    tile.store(shared.moved);
  }

 private:
  DEVICE uint64& word(Slot slot, int input) const { return slot.beside<uint64>(toWords + input * int(sizeof shared.lanes.words[0])); }
  DEVICE Summary at(Slot slot) const { return Summary::ofWords(p, word(slot, 0), Summary::isPaired ? word(slot, 1) : 0); }

  // loadTimes gives a spare slot the time before it, and the positions outside the lane that of its nearer end.
  DEVICE void loadTimes(int64 position) const {
    const int thread = threadIdx.x, first = int(greater<int64>(0, -position)), last = int(lesser<int64>(runs * runSteps, p.positions - position)) - 1;
    const Times list = p.timesFrom(position);
    const Slot slot = start + (thread + thread / runSteps), spare = slot + (thread % runSteps == runSteps - 1);
    auto load = [&](int turn) {
      const int hop = turn * (blockThreads / runSteps * pitch);
      (slot + hop).time() = (spare + hop).time() = list[greater(first, lesser(last, thread + turn * blockThreads))];
    };
    if (runs == blockThreads) {
      UNROLL for (int turn = 0; turn < runSteps; turn++) load(turn);
    } else {
      NO_UNROLL for (int turn = 0; turn * blockThreads < runs * runSteps; turn++) load(turn);
    }
  }

  DEVICE void lay(const Run<Summary>& run) const {
    const uint64 absent = Summary::isFloat ? vacant : p.nothing;
    Summary total = Summary::none(p);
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
    int run = uint32(r.from.address - start.address) / (8 * pitch);
    auto seesRun = [&] { return run > 0 && h.sees(start + (run - 1) * pitch); };
    if (!seesRun()) return;
    NO_UNROLL while (start + run * pitch < r.from) takeSlot(r);
    NO_UNROLL do r.summary = shared.totals[firstRun + --run].plus(r.summary);
    while (seesRun());
    r.from = start + run * pitch;
  }

  // segmentStart returns the slot of the last cut before the thread's run.
  DEVICE Slot segmentStart() const {
    NO_UNROLL for (int run = tile.run - 1; p.starts && run >= tile.run - haloRuns; run--) {
      if (const uint32 cuts = shared.cuts[firstRun + run]) return start + (run * pitch + 31 - __clz(cuts));
    }
    return start;
  }

  // In emitRun, left ends at the run's start once the windows have that. Until then it ends where each needs.
  DEVICE void emitRun(uint32 cuts, Word* outputs) const {
    const int64 farthest = p.length - 1;
    const Slot earliest = segmentStart();
    auto horizonOf = [&](int step) {
      Horizon h{greater((own + step).time(), lowest<int64>() + farthest) - farthest, earliest};
      if (cuts) seldom(), h.earliest = cuts << (31 - step) ? own + (step - __clz(cuts << (31 - step))) : earliest;
      return h;
    };
    Reach left;
    bool startsInRun = true;
    NO_UNROLL for (int step = runSteps - groupSteps; step >= 0; step -= groupSteps) {
      const Slot group = own + step;
      Horizon h = horizonOf(step + groupSteps - 1);
      if (startsInRun) left = {Summary::none(p), own}, startsInRun = !h.sees(own);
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

#define STATISTIC(name, Summary) \
  KERNEL(reach_##name, Sliding) { reach<Summary>(p); }

EACH_SUMMARY(STATISTIC)
