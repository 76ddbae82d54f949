// Rolling quantiles of windows that reach back less than a tile, which begins with a halo of runs that have no outputs.
//
// A block sorts its tile, and so gives each element a rank. Each thread keeps a mask of the ranks in its window, in
// which two bits change from one output to the next. It gets its first from running totals of the runs' masks.
#include "slide_tile.cuh"

#include "line.cuh"
#include "run_sort.cuh"
#include "sort_keys.cuh"
#include "window_summaries.cuh"

namespace {

using Floats = OfFloats<Quantile>;
using Sort = RunSort<6>;
static_assert(Sort::threads == blockThreads);
constexpr int runSteps = Sort::runSteps, maskWords = Sort::size / 32;
static_assert(runSteps == Stage<Floats>::runSteps, "the sort takes the place of the loaded stage");

// A tally counts present elements, and above those the NaNs among them. An element's code is its tally above its rank.
constexpr uint32 ranks = Sort::size, oneNaN = 2 * Sort::size;

// A Row is a mask of ranks, and then their tally. So its size is odd, and threads do not collide.
using Row = uint32[maskWords + 1];

// A Window is the elements of a tile from first to end, and a place among their ranks.
struct Window {
  int codes, mask;  // addresses
  int first, end;
  uint32 tally;
  int word = mask, earlier = 0;  // the address of one of the mask's, and the marks before it
  uint32 rest = 0;               // its marks after the place

  DEVICE void moveTo(int newFirst, int newEnd) {
    NO_UNROLL while (end < newEnd) toggle(end++, 1);
    NO_UNROLL while (first < newFirst) toggle(first++, -1);
  }

  DEVICE void moveByOne() { toggle(end++, 1), toggle(first++, -1); }

  // rankOf returns the rank in the tile of the element that has n below it in the window.
  DEVICE int rankOf(int n) {
    NO_UNROLL while (earlier > n) earlier -= __popc(sharedAt<uint32>(word -= 4));
    NO_UNROLL for (int count; earlier + (count = __popc(rest = sharedAt<uint32>(word))) <= n; word += 4) earlier += count;
    int shift = 32;
    UNROLL for (int leap = 16; leap > 0; leap /= 2) shift = __popc(rest << (shift - leap)) <= n - earlier ? shift - leap : shift;
    rest &= ~1u << (32 - shift);
    return 8 * (word - mask) + 32 - shift;
  }

  // nextRank returns that of the element above rankOf's.
  DEVICE int nextRank() const {
    int later = word;
    uint32 marks = rest;
    NO_UNROLL while (!marks) marks = sharedAt<uint32>(later += 4);
    return 8 * (later - mask) + __ffs(marks) - 1;
  }

 private:
  DEVICE void toggle(int element, int sign) {
    const uint32 code = sharedAt<uint32>(codes + 4 * Sort::slotOf(element));
    const int ownWord = mask + code % ranks / 32 * 4;
    sharedAt<uint32>(ownWord) ^= 1u << code % 32;
    tally += sign * (code / ranks), earlier += ownWord < word ? sign : 0;
  }
};

struct Selector {
  struct Shared {
    Stage<Floats> keys, outputs;
    uint32 codes[blockThreads * Stage<Floats>::pitch];
    Row rows[blockThreads];
  };

  const Sliding& s;
  const Windows& p;
  Shared& shared;
  const Tile<Floats> tile;
  const int firstRun = tile.firstRunByLanes(), ownRun = firstRun + tile.run;
  const int64 position = tile.haloStart();
  Sort sorted{reinterpret_cast<uint64*>(shared.keys.words[0])};

  DEVICE Selector(const Sliding& sliding, Shared& memory) : s(sliding), p(sliding.windows), shared(memory), tile(sliding) {}

  DEVICE void run() {
    const int64 own = p.inherited + tile.first + (tile.run - tile.haloRuns()) * runSteps;
    const int outputs = tile.isTaken() && tile.run >= tile.haloRuns() ? int(lesser<int64>(runSteps, p.positions - own)) : 0;
    float64* const results = tile.outputsAfterHalo(shared.outputs, tile.haloRuns());
    Awaited* const awaited = reinterpret_cast<Awaited*>(results);
    if (p.timePort.data) findSpansByTimes(awaited, own, outputs);
    rank(Run<Floats>(shared.keys, threadIdx.x, tile.load(shared.keys, position, tile.runs())));
    totalRows();
    auto spanAt = [&](int step) { return p.timePort.data ? Span{awaited[step].first, awaited[step].end} : inTile(Bounds(p, tile.lane, own + step)); };
    const Span opening = outputs > 0 ? spanAt(0) : Span{};
    Window window = start(opening);
    // Full windows by count move a step at a time, as far as the segment goes.
    const int64 seen = own + outputs + p.ahead;
    const bool isSteady = !p.timePort.data && opening.end - opening.first == p.length && seen <= p.positions && p.segmentEnd(tile.lane, own, seen) == seen;
    NO_UNROLL for (int step = 0; step < outputs; step++) {
      if (isSteady && step > 0) {
        window.moveByOne();
      } else {
        const Span span = spanAt(step);
        window.moveTo(span.first, span.end);
      }
      results[step] = quantile(window);
    }
    tile.store(shared.outputs);
  }

 private:
  struct Span { int first, end; };

  // Awaited is what the place of an output has before that comes: its span by Times, and a count of the ties of some rank.
  struct Awaited {
    uint16 first, end;
    uint32 ties;
  };

  DEVICE Span inTile(Bounds b) const { return {firstRun * runSteps + int(b.first - position), firstRun * runSteps + int(b.end - position)}; }

  // findSpansByTimes has the tile's times in the stage of its keys. Each window is sought from where the last one starts.
  DEVICE void findSpansByTimes(Awaited* awaited, int64 own, int outputs) const {
    auto timeAt = [&](int step) -> int64& { return reinterpret_cast<int64*>(shared.keys.words[0])[Sort::slotOf(step)]; };
    const Times times = p.timesFrom();
    NO_UNROLL for (int step = threadIdx.x; step < tile.runs() * runSteps; step += blockThreads) {
      timeAt(step) = times[greater<int64>(0, lesser(position + step, p.positions - 1))];
    }
    __syncthreads();
    if (outputs > 0) {
      const int from = int(own - position), earliest = int(greater<int64>(0, p.segmentStart(tile.lane, own) - position));
      uint32 restarts = p.cuts.words ? uint32(loadBits(p.cuts.words, 64 * tile.lane * p.cuts.pitch + own, 1, outputs)) : 0;
      int first = int(firstNearEnd(earliest, from, [&](int i) { return p.isRecent(timeAt(from), timeAt(i)); }));
      int tie = p.exclusive ? int(firstNearEnd(first, from, [&](int i) { return timeAt(i) == timeAt(from); })) : 0;
      NO_UNROLL for (int step = from; step < from + outputs; step++, awaited++, restarts >>= 1) {
        const int64 now = timeAt(step);
        if (restarts & 1) first = tie = step;
        NO_UNROLL while (!p.isRecent(now, timeAt(first))) first++;
        if (p.exclusive && timeAt(tie) != now) tie = step;
        awaited->first = firstRun * runSteps + first, awaited->end = firstRun * runSteps + (p.exclusive ? tie : step + 1);
      }
    }
    __syncthreads();
  }

  // rank leaves the run's codes, and its row. Equal elements take their ranks in any order, which no result shows.
  DEVICE void rank(const Run<Floats>& run) {
    Awaited* const byRank = reinterpret_cast<Awaited*>(shared.outputs.words[0]);
    uint32* const row = shared.rows[ownRun];
    uint64 keys[runSteps];
    UNROLL for (int j = 0; j < runSteps; j++) {
      sorted.own[j] = keys[j] = run.marks.absent & 1 << j ? lastKeyOf<float64> : keyOf(run.x(j) + 0, false, false);
      byRank[j * blockThreads + threadIdx.x].ties = 0;
    }
    UNROLL for (int word = 0; word < maskWords; word++) row[word] = 0;
    sorted.sort();
    uint32 tally = 0;
    UNROLL for (int j = 0; j < runSteps; j++) {
      const uint32 below = sorted.countBelow(keys[j]), rank = below + atomicAdd(&byRank[below].ties, 1);
      const uint32 ownTally = run.marks.absent & 1 << j ? 0 : keys[j] == lastKeyOf<float64> ? 1 + oneNaN : 1;
      shared.codes[Sort::slotOf(ownRun * runSteps) + j] = ownTally * ranks + rank;
      row[rank / 32] |= 1u << rank % 32, tally += ownTally;
    }
    row[maskWords] = tally;
    __syncthreads();
  }

  // totalRows makes each row that of all the runs before its own.
  DEVICE void totalRows() const {
    if (threadIdx.x <= maskWords) {
      uint32 total = 0;
      UNROLL for (int run = 0; run < blockThreads; run++) {
        const uint32 own = shared.rows[run][threadIdx.x];
        shared.rows[run][threadIdx.x] = total, total += own;
      }
    }
    __syncthreads();
  }

  // start returns a window of whole runs that can move on to the span. Its mask takes the place of the thread's row.
  DEVICE Window start(Span span) const {
    const int first = uint32(span.first) / runSteps, end = uint32(span.end) / runSteps;
    Row own;
    UNROLL for (int word = 0; word <= maskWords; word++) own[word] = shared.rows[end][word] - shared.rows[first][word];
    __syncthreads();
    UNROLL for (int word = 0; word < maskWords; word++) shared.rows[ownRun][word] = own[word];
    return {kept(sharedAddress(shared.codes)), kept(sharedAddress(shared.rows[ownRun])), first * runSteps, end * runSteps, own[maskWords]};
  }

  DEVICE float64 quantile(Window& window) const {
    const float64 n = window.tally;
    if (window.tally - 1 >= oneNaN - 1 || n < p.minCount) return NAN;
    const QuantilePlace place(p.fraction, n);
    return place.value([&](int above) { return elementOf<float64>(sorted.keys[Sort::slotOf(above ? window.nextRank() : window.rankOf(int(place.rank)))], false); });
  }
};

}  // namespace

KERNEL(select_quantiles, Sliding) {
  __shared__ Selector::Shared shared;
  TRAIT(runSteps, runSteps);
  if (!p.unfinished || p.unfinished[blockIdx.x]) Selector(p, shared).run();
}
