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

// A Batch is n elements of a row, which one thread has in flight.
template <class T, int n> struct Batch {
  static constexpr int size = n, width = n < packWidth<T> ? 1 : packWidth<T>;

  int64 row;     // its offset from the lane's origin in src
  int64 column;  // of the first element
  int hop;       // in units
  bool packed;

  DEVICE int64 columnOf(int j) const { return column + (packed ? j / width * hop * width + j % width : j * hop); }

  // load reads the batch's columns of any row that is packed if the lane is.
  template <bool isShared = false> DEVICE Pack<Computed<T>, n> load(const T* first, int64 stride) const {
    Pack<Computed<T>, n> x;
    each(first, stride, [&](auto count, int j, const T* place) {
      auto pack = isShared ? loadReadOnly<count>(place) : loadAligned<count>(place);
      UNROLL for (int i = 0; i < count; i++) x.at[j + i] = widen(pack.at[i]);
    });
    return x;
  }

  DEVICE void store(T* first, int64 stride, const Pack<T, n>& y) const {
    each(first, stride, [&](auto count, int j, T* place) {
      Pack<T, count> pack;
      UNROLL for (int i = 0; i < count; i++) pack.at[i] = y.at[j + i];
      storeAligned(place, pack);
    });
  }

 private:
  template <class Pointer, class F> DEVICE void each(Pointer place, int64 stride, F visit) const {
    place += column * stride;
    if (packed) {
      UNROLL for (int j = 0; j < n; j += width, place += hop * width) visit(Constant<width>(), j, place);
    } else {
      UNROLL for (int j = 0; j < n; j++, place += hop * stride) visit(Constant<1>(), j, place);
    }
  }
};

// A Share is one thread's part of a chunk of a lane.
struct Share {
  const Reduction& p;
  int threads;  // that share the lane
  int turn;     // among them
  int pitch;    // from one of them to the next
  uint32 chunk;
  int64 lane;
  int64 origin[2];  // of the lane, in src and in dst

  // each visits the share of each of the block's groups.
  template <class F> static DEVICE void each(const Reduction& p, F visit) {
    int thread = threadIdx.x, laneBits = int(p.laneBits);
    uint32 jobs = gridDim.x / uint32(p.chunks);
    Share share = {p, blockThreads >> laneBits};
    share.pitch = p.across ? 1 << laneBits : 1;
    share.turn = p.across ? thread >> laneBits : thread & (share.threads - 1);
    share.chunk = blockIdx.x / jobs;
    int64 group = (blockIdx.x - share.chunk * jobs) * p.jobGroups;
    share.lane = (group << laneBits) + (p.across ? thread & (share.pitch - 1) : (thread << laneBits) / uint32(blockThreads));
    NO_UNROLL for (int left = int(lesser(p.jobGroups, p.groups - group));; share.lane += 1 << laneBits) {
      share.origin[0] = share.origin[1] = 0;
      p.nest.move(share.origin, share.lane, int(p.rowLoops), int(p.nest.depth));
      visit(share);
      if (--left == 0) break;
      if (share.threads > 1) __syncthreads();
    }
  }

  DEVICE bool taken() const { return lane < p.lanes; }
  DEVICE bool leads() const { return taken() && turn == 0; }
  DEVICE int leader() const { return threadIdx.x - turn * pitch; }
  DEVICE int64 firstUnit() const { return chunk * p.chunkUnits + turn; }
  DEVICE int64 endUnit() const { return taken() ? lesser((chunk + 1) * p.chunkUnits, p.units) : 0; }

  // locate returns the offset of a unit's row, and makes the unit count from that row's start.
  DEVICE int64 locate(int64& unit) const {
    int64 at[1] = {};
    if (p.rowLoops) {
      int64 row = p.rowUnits.quotient(unit);
      unit -= row * p.rowUnits.value;
      p.nest.move(at, row, 0, int(p.rowLoops));
    }
    return at[0];
  }

  // eachBatch visits the share's elements in the order of their columns.
  template <class T, class F> DEVICE void eachBatch(F visit) const {
    constexpr int width = packWidth<T>, most = sizeof(T) == 8 ? 8 : 16;
    const bool packed = p.packed;
    const int unitLen = packed ? width : 1, leap = (packed ? most / width : most) * threads;
    int64 unit = firstUnit(), end = endUnit();
    if (!p.rowLoops) {
      NO_UNROLL for (; unit + (leap - threads) < end; unit += leap) visit(Batch<T, most>{0, unit * unitLen, threads, packed});
    }
    NO_UNROLL for (; packed && unit < end; unit += threads) {
      int64 pack = unit, row = locate(pack);
      visit(Batch<T, width>{row, pack * width, 0, true});
    }
    if (packed) {  // one row may end in a part of a pack
      if (end != p.units || p.units * width == p.laneLen) return;
      unit = end * width + turn, end = p.laneLen;
    }
    NO_UNROLL for (; unit < end; unit += threads) {
      int64 column = unit, row = locate(column);
      visit(Batch<T, 1>{row, column, 0, false});
    }
  }

  template <class T, int n> DEVICE auto load(const Batch<T, n>& batch) const {
    return batch.load(static_cast<const T*>(p.src) + origin[0] + batch.row, p.stride);
  }
};

// FoldRule is what most rules have in common.
template <class Rule, class T> struct FoldRule {
  using Element = T;

  template <class State> static DEVICE State foldShare(const Share& share, State s) {
    share.eachBatch<T>([&](auto batch) { s = Rule::add(share.p, s, share.load(batch).at, batch); });
    return s;
  }
};

// foldThreads returns the lane's state to the thread that leads.
template <class Rule, class State> DEVICE State foldThreads(const Share& share, State s) {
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
template <class Rule> DEVICE typename Rule::State foldChunk(const Share& share) {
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
