// A scan: load a tile, fold each run, find what comes before it, emit it, store.
//
// The launch gives it one of three shapes. With a few long lanes, a block takes
// one tile and looks back for its prefix. With many rows, a part of a warp, a
// warp or a block takes a row. When the axis is not contiguous, neighbouring
// threads take neighbouring lanes, and tiles look back only if lanes are few.
#pragma once

#include "scan_chain.cuh"
#include "scan_run.cuh"

// A rule says what a scan computes. Besides these members it has
//
//   State identity()               which combine leaves out, on either side
//   Computed neutral()             the element that stands for an absent one
//   State of(x, position)          an element, widened; From is at position -1
//   State combine(a, b)            a comes first
//   State step(s, x, position)     combine(s, of(x, position)), which may be unsettled
//   Element show(State)
template <class T, class S> struct ScanRule {
  using Element = T;
  using State = S;
  using Carried = S;  // what passes between tiles and pieces; combine takes it too
  static constexpr bool indexed = false;
  static constexpr bool counts = false;  // whether the source is a mask
  static constexpr bool rounds = false;  // whether the order of combining shows; states then have ==

  bool skipNaN;

  DEVICE State settle(State s) const { return s; }
  // isBelow orders the states of a scan that promises not to step down.
  DEVICE bool isBelow(State, State) const { return false; }
};

template <class Rule> struct Scanner {
  using T = typename Rule::Element;
  using State = typename Rule::State;
  using Carried = typename Rule::Carried;

  // A run is 128 bytes, as far as its marks fit 32 bits, or half that beside its positions.
  static constexpr int runSteps = (sizeof(T) == 8 ? 16 : 32) / (Rule::indexed ? 2 : 1);

  struct Shared {
    Stage<T, runSteps> values;
    typename Choice<Rule::indexed, Stage<int64, runSteps>, char>::Type positions;
    Board<State> board;
    Ends<Carried> ends[warpThreads];
    uint32 ticket;
  };

  const Scan& p;
  Shared& shared;
  Rule rule;
  Seat seat;
  uint32 group;
  int64 origin[scanOperands];  // of the lane's first step

  DEVICE Scanner(const Scan& scan, Shared& memory) : p(scan), shared(memory), seat(scan) { rule.skipNaN = p.skipNaN; }

  DEVICE void scan() {
    uint32 job = takeJob(), tile = job / uint32(p.groups), lastTile = tile + uint32(p.jobTiles) - 1;
    group = job - tile * uint32(p.groups);
    int64 lane = (int64(group) << p.laneBits) + seat.lane;
    bool taken = lane < p.lanes;
    UNROLL for (int i = 0; i < scanOperands; i++) origin[i] = p.port[i].first;
    p.nest.move(origin, taken ? lane : 0);

    Carried state = initial();
    NO_UNROLL for (int tileSteps = seat.runs * runSteps;; tile++) {
      int64 first = int64(tile) * tileSteps;
      int steps = taken ? int(lesser<int64>(tileSteps, p.steps - first)) : 0;
      Run<Rule> run = load(first, steps);
      if (p.runsAlone) run.emit(State(state));
      else state = scanTile(run, tile, state);
      store(first, steps);
      if (tile == lastTile) break;
      __syncthreads();
    }
    auto carry = static_cast<Carried*>(p.port[scanCarry].data);
    if (carry && taken && seat.run == 0 && tile + 1 == p.tiles) carry[origin[scanCarry]] = state;
  }

 private:
  DEVICE uint32 takeJob() {
    if (!p.chain) return blockIdx.x;
    if (threadIdx.x == 0) shared.ticket = takeTicket(p);
    __syncthreads();
    return shared.ticket;
  }

  DEVICE Carried initial() const {
    if (p.carried) return static_cast<const Carried*>(p.carried)[origin[scanCarry]];
    State s = Run<Rule>::empty(p, rule);
    if (p.hasInitial) {
      const T* from = static_cast<const T*>(p.port[scanFrom].data);
      auto x = widen(from ? from[origin[scanFrom]] : fromBits<T>(p.initial));
      if (!(rule.skipNaN && isNaN(x))) s = rule.of(x, -1);
    }
    return Carried(s);
  }

  DEVICE uint32 marksOf(ScanOperand operand, const Run<Rule>& run) const {
    const Port& port = p.port[operand];
    return port.data && run.count > 0 ? uint32(loadBits(port.data, origin[operand] + run.firstStep * port.step, port.step, run.count)) : 0;
  }

  DEVICE uint32 rowStarts(const Run<Rule>& run) const {
    if (!p.periodMarks) return 0;
    int64 past = run.firstStep - p.period.quotient(run.firstStep) * p.period.value, ahead = past ? p.period.value - past : 0;
    return ahead < run.count ? uint32(p.periodMarks << ahead) & ~0u >> (32 - run.count) : 0;
  }

  DEVICE Run<Rule> load(int64 first, int steps) {
    int start = seat.run * runSteps;
    Run<Rule> run = {p, rule, shared.values.run(), nullptr, first + start, greater(0, lesser(runSteps, steps - start)), 0, 0, 0};
    if constexpr (Rule::indexed) run.positions = shared.positions.run();
    if (!p.isPlain) run.skips = marksOf(scanSkip, run), run.restarts = marksOf(scanRestart, run) | rowStarts(run);
    if constexpr (Rule::counts) {
      run.marks = marksOf(scanSrc, run);
    } else {
      shared.values.load(seat, {p.port[scanSrc], origin[scanSrc], first, steps});
      __syncthreads();
    }
    return run;
  }

  DEVICE void store(int64 first, int steps) {
    __syncthreads();
    shared.values.store(seat, {p.port[scanDst], origin[scanDst], first, steps});
    if constexpr (Rule::indexed) shared.positions.store(seat, {p.port[scanIndex], origin[scanIndex], first, steps});
  }

  // scanTile emits the runs, and returns the lane's state after the tile.
  DEVICE Carried scanTile(const Run<Rule>& run, uint32 tile, Carried state) {
    Prefixes<State> prefixes = scanRuns(rule, shared.board, seat, run.fold());
    Ends<Carried> carried = endsOf(tile, state, {Carried(prefixes.total.state), prefixes.total.restarts});
    Ends<State> ends = {State(carried.before), State(carried.after)};
    if constexpr (Rule::rounds) run.emitUntil(reach(ends, prefixes.before, prefixes.total), reach(ends, prefixes.through, prefixes.total));
    else run.emit(advance(rule, ends.before, prefixes.before));
    return carried.after;
  }

  // The state is the lane's before the block's first tile or, in a chain, before any.
  DEVICE Ends<Carried> endsOf(uint32 tile, Carried state, const Span<Carried>& total) {
    if (!p.chain) return {state, advance(rule, state, total)};
    if (threadIdx.x < warpThreads) {
      Ends<Carried> ends = Chain<Carried>{p, group, tile}.lookBack(rule, seat.lane, state, total);
      if (seat.run == 0) shared.ends[seat.lane] = ends;
    }
    __syncthreads();
    return shared.ends[seat.lane];
  }

  // reach is advance through a part of a tile, held to the state that the next
  // tile starts from as Run::emitUntil holds a run's outputs.
  DEVICE State reach(const Ends<State>& ends, const Span<State>& part, const Span<State>& total) const {
    State s = advance(rule, ends.before, part);
    if (total.restarts || part.state == rule.identity()) return s;
    return part.state == total.state || (rule.isBelow(part.state, total.state) && rule.isBelow(ends.after, s)) ? ends.after : s;
  }
};

template <class Rule> DEVICE void scanWith(const Scan& p) {
  __shared__ typename Scanner<Rule>::Shared shared;
  TRAIT(runSteps, Scanner<Rule>::runSteps);
  declareState<typename Rule::Carried>(p.stateBytes);
  Scanner<Rule>(p, shared).scan();
}

#define SCAN(name, Rule, Op, T) KERNEL(name##_##T, Scan) { scanWith<Rule<Op, T>>(p); }
#define SCAN_BY(name, Rule, T) KERNEL(name##_##T, Scan) { scanWith<Rule<T>>(p); }
