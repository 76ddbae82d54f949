// Rolling quantiles of short windows that are full, so that every result has the same two ranks. If MinCount
// asks for a result of any other, the tile is left to window_select.cu.
//
// The windows of a group of n outputs share a core, and each has n - 1 other elements. So only n + 1 of the core's can have
// those ranks. Half of the outputs share n/2 more, after whose merge half as many remain, and so on down to one output.
#include "slide_tile.cuh"

#include "line.cuh"
#include "networks.cuh"
#include "window_summaries.cuh"

namespace {

using Floats = OfFloats<Quantile>;
constexpr int runSteps = Stage<Floats>::runSteps;

// A tile starts with the first element of its first window, so its halo comes last. A core has at most coreRoom elements.
template <class Key, int groupSteps, int coreRoom> struct Narrower {
  struct Shared {
    Stage<Floats> elements, outputs;
    Marks marks[blockThreads];
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Floats> tile{s};
  const int thread = threadIdx.x, length = int(p.length);
  const QuantilePlace place{p.fraction, float64(length)};
  const Run<Floats> own{shared.elements, thread, {}}, outputs{shared.outputs, thread, {}};

  DEVICE Narrower(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory) {}

  DEVICE void run() {
    Marks marks = tile.load(shared.elements, tile.first + s.lead - p.exclusive - (length - 1), tile.runs());
    UNROLL for (int j = 0; j < runSteps; j++) marks.absent |= isNaN(own.x(j)) ? 1 << j : 0;
    shared.marks[thread] = marks;
    __syncthreads();
    const bool hasOutputs = tile.run < int(s.usedRuns);
    uint32 blanks = hasOutputs && tile.isTaken() ? spoilt() : 0;
    if (s.unfinished && __any_sync(wholeWarp, blanks)) {
      s.unfinished[blockIdx.x] = true;
    } else if (hasOutputs) {
      float64 results[runSteps];
      UNROLL for (int step = 0; step < runSteps; step += groupSteps) narrow<groupSteps>(results, step, candidatesOfCore(step + groupSteps - 1));
      UNROLL for (int j = 0; j < runSteps; j++) outputs.words[j] = results[j];
      NO_UNROLL for (; blanks; blanks &= blanks - 1) outputs.words[__ffs(blanks) - 1] = NAN;
    }
    tile.store(shared.outputs);
  }

 private:
  // The steps count from the thread's run, and go on into later ones.
  DEVICE Key at(uint32 step) const { return Key(own.words[step / runSteps * tile.pitch * Stage<Floats>::pitch + step % runSteps]); }

  template <int n> DEVICE List<Key, n> elementsFrom(int step) const {
    List<Key, n> list;
    UNROLL for (int i = 0; i < n; i++) list.at[i] = at(step + i);
    return list;
  }

  // The ranks that the core lacks are infinities. The thread's outputs hold the list while it is picked out.
  DEVICE List<Key, groupSteps + 1> candidatesOfCore(int step) const {
    const int count = length - (groupSteps - 1), lowest = int(place.rank) - (groupSteps - 1);
    List<Key, coreRoom> core;
    UNROLL for (int i = 0; i < coreRoom; i++) core.at[i] = i < count ? at(step + i) : Key(INFINITY);
    core = sorted(core);

    Key* const picked = reinterpret_cast<Key*>(outputs.words);
    UNROLL for (int i = 0; i <= groupSteps; i++) picked[i] = lowest + i < 0 ? -Key(INFINITY) : Key(INFINITY);
    UNROLL for (int i = 0; i < coreRoom; i++) {
      if (uint32(i - lowest) <= groupSteps) picked[i - lowest] = core.at[i];
    }
    List<Key, groupSteps + 1> candidates;
    UNROLL for (int i = 0; i <= groupSteps; i++) candidates.at[i] = picked[i];
    return candidates;
  }

  // narrow gives the results of n outputs from a step on. Zeros lose their signs, as in a sort.
  template <int n> DEVICE void narrow(float64* results, int step, const List<Key, n + 1>& candidates) const {
    if constexpr (n == 1) {
      results[step] = place.value([&](int above) { return float64(candidates.at[above]) + 0; });
    } else {
      constexpr int half = n / 2;
      auto with = [&](int first) { return merged(candidates, sorted(elementsFrom<half>(first))).template part<half, half + 1>(); };
      narrow<half>(results, step, with(step + half - 1));
      narrow<half>(results, step + half, with(step + length));
    }
  }

  // spoilt marks the outputs whose windows have a NaN, an absent element, or a cut after their first.
  DEVICE uint32 spoilt() const {
    unsigned __int128 absent = 0, cuts = 0;
    NO_UNROLL for (int run = (length + runSteps - 2) / runSteps; run >= 0; run--) {
      const Marks marks = shared.marks[thread + run * tile.pitch];
      absent = absent << runSteps | marks.absent, cuts = cuts << runSteps | marks.cuts;
    }
    static_assert(groupSteps + coreRoom + 2 * runSteps <= 128, "the marks must fit");
    // Bit j tells of so many steps from j on, less the first element itself.
    unsigned __int128 later = (absent | cuts) >> 1;
    NO_UNROLL for (int steps = 1; later && steps < length - 1; steps *= 2) later |= later >> lesser(steps, length - 1 - steps);
    return uint32(absent | later) & ((1 << runSteps) - 1);
  }
};

template <class Key, int groupSteps, int coreRoom> DEVICE void narrowDown(const Sliding& s) {
  __shared__ typename Narrower<Key, groupSteps, coreRoom>::Shared shared;
  TRAIT(runSteps, runSteps);
  Narrower<Key, groupSteps, coreRoom>(s, shared).run();
}

}  // namespace

// Each is named for its longest window, and takes none shorter than its group less 1. A float32 holds the narrower types too.
#define NETWORK(longest, groupSteps)                                                                                   \
  KERNEL(narrow_##longest##_float64, Sliding) { narrowDown<float64, groupSteps, longest + 1 - groupSteps>(p); } \
  KERNEL(narrow_##longest##_float32, Sliding) { narrowDown<float32, groupSteps, longest + 1 - groupSteps>(p); }

NETWORK(7, 4)
NETWORK(15, 8)
NETWORK(31, 16)
NETWORK(47, 16)
NETWORK(79, 16)
