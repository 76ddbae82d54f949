// Folding lanes. A block folds a chunk of a few lanes: each thread its share,
// then the threads in a tree. Where a lane has several chunks, a second launch
// folds their states. No order depends on timing.
//
// A rule has an Element, and a State with an identity and a combine. Its add
// takes some elements, widened, and the Batch that they came from.
#pragma once

#include "memory.cuh"
#include "operators.cuh"

struct Reduction {
  void* dst;
  const void* src;  // elements, or states if merges is set
  void* states;     // where the chunks' states go, chunk by chunk, or null if the lanes end here
  int64 stateBytes;
  int64 merges;
  int64 skipNaN;

  int64 lanes, laneLen;
  int64 laneBits;   // a block takes a group of 2^laneBits lanes
  int64 across;     // whether neighbouring threads take neighbouring lanes
  int64 lone;       // whether shares are
  int64 groups;
  int64 jobGroups;  // that one block takes in turn
  int64 chunks, chunkUnits;

  // A lane is rows cut into units, which the threads take in turn: aligned packs, or else elements.
  int64 packed;
  int64 units, rowLen, stride;
  Divisor rowUnits;
  int64 rowLoops;  // the nest's first loops are over rows, the rest over lanes
  Nest<2> nest;    // the operands are src and dst
};

// A Batch is n elements of a row, which one thread has in flight, width at a time.
template <class T, int n, int width> struct Batch {
  static constexpr int size = n;

  int64 row;     // its offset from the lane's origin in src
  int64 column;  // of the first element
  int hop;       // in units

  DEVICE int64 columnOf(int j) const { return column + (j / width * hop * width + j % width); }

  // load reads the batch's columns of any row that is packed if the lane is.
  template <bool isShared = false> DEVICE Pack<Computed<T>, n> load(const T* first, int64 stride) const {
    Pack<Computed<T>, n> x;
    each(first, stride, [&](int j, const T* place) {
      auto pack = isShared ? loadReadOnly<width>(place) : loadAligned<width>(place);
      UNROLL for (int i = 0; i < width; i++) x.at[j + i] = widen(pack.at[i]);
    });
    return x;
  }

  DEVICE void store(T* first, int64 stride, const Pack<T, n>& y) const {
    each(first, stride, [&](int j, T* place) {
      Pack<T, width> pack;
      UNROLL for (int i = 0; i < width; i++) pack.at[i] = y.at[j + i];
      storeGlobal(place, pack);
    });
  }

 private:
  template <class Pointer, class F> DEVICE void each(Pointer place, int64 stride, F visit) const {
    if (width > 1) stride = 1;
    place += column * stride;
    UNROLL for (int j = 0; j < n; j += width, place += hop * width * stride) visit(j, place);
  }
};

// A Share is one thread's part of a chunk of a lane. A lone share is a whole lane
// of one short row, for which finding its way would be most of a thread's work.
template <bool lone> struct Share {
  const Reduction& p;
  int threads = 1;  // that share the lane
  int turn = 0;     // among them
  int pitch = 1;    // from one of them to the next
  uint32 chunk = 0;
  int64 lane = 0;
  int64 origin[2] = {};  // of the lane, in src and in dst

  // each visits the share of each of the block's groups.
  template <class F> DEVICE void each(F visit) {
    int thread = threadIdx.x, laneBits = int(p.laneBits), laneInGroup = thread;
    uint32 job = blockIdx.x;
    if constexpr (!lone) {
      uint32 jobs = gridDim.x / uint32(p.chunks);
      chunk = job / jobs, job -= chunk * jobs;
      threads = blockThreads >> laneBits;
      pitch = p.across ? 1 << laneBits : 1;
      turn = p.across ? thread >> laneBits : thread & (threads - 1);
      laneInGroup = p.across ? thread & (pitch - 1) : (thread << laneBits) / uint32(blockThreads);
    }
    int64 group = job * p.jobGroups;
    lane = (group << laneBits) + laneInGroup;
    NO_UNROLL for (int left = int(lesser(p.jobGroups, p.groups - group)); !lone || lane < p.lanes; lane += 1 << laneBits) {
      if (p.nest.depth == 1 && !hasRows()) {
        UNROLL for (int i = 0; i < 2; i++) origin[i] = lane * p.nest.loop[0].stride[i];
      } else {
        origin[0] = origin[1] = 0;
        p.nest.move(origin, lane, int(p.rowLoops), int(p.nest.depth));
      }
      visit(*this);
      if (--left == 0) break;
      if (threads > 1) __syncthreads();
    }
  }

  DEVICE bool hasRows() const { return !lone && p.rowLoops; }
  DEVICE bool endsLane() const { return lone || !p.states; }
  DEVICE bool taken() const { return lone || lane < p.lanes; }
  DEVICE bool leads() const { return taken() && turn == 0; }
  DEVICE int leader() const { return threadIdx.x - turn * pitch; }
  DEVICE int64 firstUnit() const { return chunk * p.chunkUnits + turn; }
  DEVICE int64 endUnit() const { return lone ? p.units : taken() ? lesser((chunk + 1) * p.chunkUnits, p.units) : 0; }

  // locate returns the offset of a unit's row, and makes the unit count from that row's start.
  DEVICE int64 locate(int64& unit) const {
    int64 at[1] = {};
    if (hasRows()) {
      int64 row = p.rowUnits.quotient(unit);
      unit -= row * p.rowUnits.value;
      p.nest.move(at, row, 0, int(p.rowLoops));
    }
    return at[0];
  }

  // eachBatch visits the share's elements in the order of their columns.
  template <class T, class F> DEVICE void eachBatch(F visit) const {
    constexpr int width = packWidth<T>;
    int64 first = firstUnit(), end = endUnit();
    if (p.packed) {
      eachBatchBy<T, width>(first, end, visit);
      // One row may end in a part of a pack.
      if (p.units * width == p.laneLen || end != p.units) return;
      first = end * width + turn, end = p.laneLen;
    }
    eachBatchBy<T, 1>(first, end, visit);
  }

  template <class T, int n, int width> DEVICE auto load(const Batch<T, n, width>& batch) const {
    return batch.load(static_cast<const T*>(p.src) + origin[0] + batch.row, p.stride);
  }

  template <class T, int width, class F> DEVICE void eachBatchBy(int64 unit, int64 end, F visit) const {
    constexpr int most = sizeof(T) == 8 ? 8 : 16;
    if constexpr (!lone) {
      const int leap = most / width * threads;
      NO_UNROLL for (; !hasRows() && unit + (leap - threads) < end; unit += leap) visit(Batch<T, most, width>{0, unit * width, threads});
    }
    NO_UNROLL for (; unit < end; unit += threads) {
      int64 inRow = unit, row = locate(inRow);
      visit(Batch<T, width, width>{row, inRow * width, 0});
    }
  }
};

template <class F> DEVICE void eachShare(const Reduction& p, F visit) {
  if (p.lone) Share<true>{p}.each(visit);
  else Share<false>{p}.each(visit);
}

// FoldRule is what most rules have in common.
template <class Rule, class T> struct FoldRule {
  using Element = T;

  template <bool lone, class State> static DEVICE State foldShare(const Share<lone>& share, State s) {
    share.template eachBatch<T>([&](auto batch) { s = Rule::add(share.p, s, share.load(batch).at, batch); });
    return s;
  }
};

// foldThreads returns the lane's state to the thread that leads.
template <class Rule, class State> DEVICE State foldThreads(const Share<false>& share, State s) {
  __shared__ State board[blockThreads];
  const int span = share.threads * share.pitch;
  NO_UNROLL for (int apart = share.pitch; apart < lesser(span, warpThreads); apart *= 2) s = Rule::combine(s, shuffled(s, threadIdx.x + apart));
  if (share.threads == 1 || span <= warpThreads) return s;
  board[threadIdx.x] = s;
  __syncthreads();
  if (share.turn == 0) {
    const int hop = greater(share.pitch, warpThreads);
    NO_UNROLL for (int apart = hop; apart < span; apart += hop) s = Rule::combine(s, board[threadIdx.x + apart]);
  }
  return s;
}

// foldChunk returns the chunk's state to the thread that leads, and stores it if p.states is set.
template <class Rule> DEVICE typename Rule::State foldChunk(const Share<true>& share) { return Rule::foldShare(share, Rule::identity()); }

template <class Rule> DEVICE typename Rule::State foldChunk(const Share<false>& share) {
  using State = typename Rule::State;
  const Reduction& p = share.p;
  State s = Rule::identity();
  if (p.merges) {
    NO_UNROLL for (int64 k = share.firstUnit(), end = share.endUnit(); k < end; k += share.threads) {
      s = Rule::combine(s, static_cast<const State*>(p.src)[k * p.lanes + share.lane]);
    }
  } else {
    s = Rule::foldShare(share, s);
  }
  s = foldThreads<Rule>(share, s);
  if (p.states && share.leads()) static_cast<State*>(p.states)[share.chunk * p.lanes + share.lane] = s;
  return s;
}
