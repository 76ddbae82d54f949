// A scan: load a tile, fold each run, find what comes before it, scan it, store.
//
// The launch gives it one of three shapes. With a few long lanes, a block takes
// one tile and looks back for its prefix. With many rows, a part of a warp, a
// warp or a block takes a row. When the axis is not contiguous, neighbouring
// threads take neighbouring lanes, and tiles look back only if lanes are few.
#pragma once

#include "operators.cuh"
#include "scan_prefix.cuh"

// Left to itself, ptxas spills a few registers to fit a fourth block.
#undef LAUNCH_BOUNDS
#define LAUNCH_BOUNDS blockThreads, 3

// A rule says what a scan computes. Besides these members it has
//
//   State identity()           which combine leaves out, on either side
//   State of(x, position)      an element, widened; From is at position -1
//   State combine(a, b)        a comes first
//   Element show(State)
template <class T, class S> struct ScanRule {
  using Element = T;
  using State = S;
  static constexpr bool indexed = false;
  // Whether the source is a mask.
  static constexpr bool counts = false;
  // Whether this is a float sum, with its two zeros and its promise not to step down.
  static constexpr bool sumsFloats = false;

  bool skipNaN;
};

// Running is the rule of sums and products.
template <class Op, class T> struct Running : ScanRule<T, Accumulated<T>> {
  using State = Accumulated<T>;
  static constexpr bool sumsFloats = isSame<Op, Add> && !isInt<T>;

  DEVICE State identity() const { return Op::template identity<State>(); }
  DEVICE State of(Computed<T> x, int64) const { return x; }
  DEVICE State combine(State a, State b) const { return Op::apply(a, b); }
  DEVICE T show(State s) const { return convert<T>(s); }
};

template <class Rule> struct Scanner {
  using T = typename Rule::Element;
  using State = typename Rule::State;

  // The most steps in a run: a tile of 32 KB where the marks of a run fit 32 bits.
  static constexpr int runLimit = Rule::indexed ? 8 : sizeof(T) == 8 ? 16 : 32;

  struct Shared {
    Stage<T, runLimit> values;
    typename Choice<Rule::indexed, Stage<int64, runLimit>, char>::Type positions;
    Board<State> board;
    uint32 ticket, nearest;
  };

  // A Run is a thread's steps in a tile.
  struct Run {
    int64 first;
    int count;
    uint32 skips, restarts;
  };

  const Scan& p;
  Shared& shared;
  Rule rule;

  DEVICE void scan() {
    uint32 job = takeJob(), group = job % uint32(p.groups);
    int lanes = int(lesser(p.tileLanes.value, p.lanes - group * p.tileLanes.value));
    Seat seat(p, lanes);
    State before = seat.taken ? initial(group, seat) : rule.identity();

    int64 from = job / uint32(p.groups), to = p.progress ? from + 1 : p.tiles;
    NO_UNROLL for (int64 k = from; k < to; k++) {
      int64 first = (p.reverse ? p.tiles - 1 - k : k) * p.tileSteps.value;
      Tile tile = {first, lanes, int(lesser(p.tileSteps.value, p.steps - first))};
      Run run = load(group, tile, seat);
      TilePrefix<State> prefix = scanRuns(p, rule, shared.board, seat, fold(run));
      // Only a float sum needs the two apart, and joining them now frees registers.
      if constexpr (!Rule::sumsFloats) prefix.runs = join(rule, prefix.teams, prefix.runs);
      if (p.progress) before = Chain<State>{p, group, k}.lookBack(rule, shared.board, shared.nearest, seat, lanes, before, prefix.total);
      emit(run, before, prefix);
      before = advance(rule, before, prefix.total);
      store(group, tile, seat);
    }
  }

  // Blocks start in any order, so those that wait for others are numbered as they start.
  DEVICE uint32 takeJob() {
    if (!p.progress) return blockIdx.x;
    if (threadIdx.x == 0) shared.ticket = atomicAdd(p.progress, 1u);
    __syncthreads();
    return shared.ticket;
  }

  // An absent element adds +0 to a float sum, and an empty one is +0 where it can be seen.
  DEVICE State absent() const {
    if constexpr (Rule::sumsFloats) return 0;
    else return rule.identity();
  }

  DEVICE State empty() const { return p.exclusive ? absent() : rule.identity(); }

  // Origins are where a lane starts in each operand. They are found again
  // wherever they are needed, which costs less than the registers to keep them.
  struct Origins { int64 at[maxOperands]; };

  DEVICE Origins origins(uint32 group, const Seat& seat) const {
    Origins o = {};
    p.nest.move(o.at, group * p.tileLanes.value + seat.lane);
    return o;
  }

  DEVICE State initial(uint32 group, const Seat& seat) const {
    const T* from = static_cast<const T*>(p.port[scanFrom].data);
    if (!from && !p.hasInitial) return empty();
    auto x = widen(from ? from[origins(group, seat).at[scanFrom]] : fromBits<T>(p.initial));
    return rule.skipNaN && isNaN(x) ? empty() : rule.of(x, -1);
  }

  DEVICE uint32 marks(ScanOperand operand, const Origins& o, const Run& run) const {
    const Port& port = p.port[operand];
    return port.data && run.count > 0 ? uint32(loadBits(port.data, o.at[operand] + run.first * port.step, port.step, run.count)) : 0;
  }

  DEVICE Run load(uint32 group, const Tile& tile, const Seat& seat) {
    Origins o = origins(group, seat);
    int start = seat.run * p.runSteps.len();
    Run run = {tile.first + start, seat.taken ? lesser(p.runSteps.len(), tile.steps - start) : 0, 0, 0};
    run.skips = marks(scanSkip, o, run);
    run.restarts = marks(scanRestart, o, run);
    if constexpr (Rule::counts) {
      uint32 bits = marks(scanSrc, o, run);
      for (int i = 0; i < run.count; i++) shared.values.run()[i] = bits >> i & 1;
    } else {
      if (seat.leads()) shared.values.origin[seat.lane] = o.at[scanSrc];
      __syncthreads();
      shared.values.load(p, p.port[scanSrc], tile);
      __syncthreads();
    }
    return run;
  }

  DEVICE void store(uint32 group, const Tile& tile, const Seat& seat) {
    if (seat.leads()) {
      Origins o = origins(group, seat);
      shared.values.origin[seat.lane] = o.at[scanDst];
      if constexpr (Rule::indexed) shared.positions.origin[seat.lane] = o.at[scanIndex];
    }
    __syncthreads();
    shared.values.store(p, p.port[scanDst], tile);
    if constexpr (Rule::indexed) shared.positions.store(p, p.port[scanIndex], tile);
    __syncthreads();
  }

  DEVICE State element(const Run& run, int i) const {
    auto x = widen(shared.values.run()[i]);
    return (run.skips >> i & 1) || (rule.skipNaN && isNaN(x)) ? absent() : rule.of(x, run.first + i);
  }

  template <class F> DEVICE void travel(const Run& run, F visit) const {
    int direction = p.reverse ? -1 : 1;
    NO_UNROLL for (int left = run.count, i = p.reverse ? left - 1 : 0; left > 0; left--, i += direction) visit(i);
  }

  DEVICE Span<State> fold(const Run& run) const {
    State s = rule.identity();
    travel(run, [&](int i) { s = rule.combine(run.restarts >> i & 1 ? empty() : s, element(run, i)); });
    return {s, run.restarts != 0};
  }

  // emit replaces the run's elements by its outputs.
  //
  // A float sum keeps its three prefixes apart and adds the innermost first.
  // The last output of a run, a team or a tile is then the very sum that the
  // next starts from, and as rounding is monotonic no output steps down.
  DEVICE void emit(const Run& run, State before, const TilePrefix<State>& prefix) {
    State nothing = rule.identity();
    State tiles = prefix.teams.restarts || prefix.runs.restarts ? nothing : before;
    State teams = prefix.runs.restarts ? nothing : prefix.teams.state, runs = prefix.runs.state;
    State s = Rule::sumsFloats ? nothing : advance(rule, before, prefix.runs);
    travel(run, [&](int i) {
      if (run.restarts >> i & 1) s = empty(), tiles = teams = runs = nothing;
      State next = rule.combine(s, element(run, i)), shown = p.exclusive ? s : next;
      if constexpr (Rule::sumsFloats) shown = tiles + (teams + (runs + shown));
      shared.values.run()[i] = rule.show(shown);
      if constexpr (Rule::indexed) shared.positions.run()[i] = shown.position;
      s = next;
    });
  }
};

template <class Rule> DEVICE void scanWith(const Scan& p) {
  __shared__ typename Scanner<Rule>::Shared shared;
  Rule rule;
  rule.skipNaN = p.skipNaN;
  Scanner<Rule>{p, shared, rule}.scan();
}

#define SCAN(name, Rule, Op, T) KERNEL(name##_##T, Scan) { scanWith<Rule<Op, T>>(p); }
