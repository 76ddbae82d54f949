// A scan: load a tile, fold each run, find what comes before it, emit it, store.
//
// A block takes one tile. With long lanes that is part of one lane, and the block
// looks back for its prefix. With shorter rows, a part of a warp, a warp or the
// block takes a row. When the axis is not contiguous, neighbouring threads take
// neighbouring lanes, and look back together.
#pragma once

#include "scan_chain.cuh"
#include "scan_run.cuh"

// A rule says what a scan computes. Besides these members it has
//
//   State identity()               which combine leaves out, on either side
//   Computed neutral()             the element that stands for an absent one
//   State of(x, position)          an element, widened; From is at position -1
//   State combine(a, b)            a comes first
//   State step(s, x, position)     combine(s, of(x, position)); an absent element is at -1
//   Element show(State)
template <class T, class S> struct ScanRule {
  using Element = T;
  using State = S;
  using Carried = S;  // what a lane keeps from piece to piece, and no smaller; combine takes it too
  static constexpr bool indexed = false;
  static constexpr bool paired = false;  // whether there is a second input, which a rule that walks finds in Run::seconds
  static constexpr bool sums = false;
  static constexpr bool counts = false;  // whether the source is a mask
  static constexpr bool rounds = false;  // whether the order of combining shows; states then have ==
  static constexpr bool isLong = false;  // whether a step is so long that the loop does not matter
  static constexpr bool walks = false;   // whether it has fold and emit, its own loops over a Run, in the place of step

  bool skipNaN;
  const uint64* parameter;
  bool tame;  // whether the steps are those of a run that isTame

  // isTame lets a rule take shortcuts through a run of ordinary elements.
  template <int n> DEVICE bool isTame(const Pack<T, n>&) const { return true; }
  // settle puts a state in its normal form, after a group of steps, a tame run or a tree of combines.
  template <class Any> DEVICE Any settle(Any s) const { return s; }
  // heldTo returns s, changed to show what target does.
  DEVICE State heldTo(State, State target) const { return target; }
  // isBelow orders the states of a scan that promises not to step down.
  DEVICE bool isBelow(State, State) const { return false; }
};

template <class T> struct Ends {
  T before, after;
};

// The widest that a tile is if it looks back.
constexpr int sideBySideBytes = 64;

template <class Rule> struct Scanner {
  using T = typename Rule::Element;
  using State = typename Rule::State;
  using Carried = typename Rule::Carried;

  static constexpr int runSteps = Run<Rule>::steps;

  // Origins are where the lane's first step is in the operands.
  struct Origins { int64 at[scanOperands]; };

  struct Shared {
    Stage<T, runSteps> values;
    typename Choice<Rule::indexed, Stage<int64, runSteps>, char>::Type positions;
    typename Choice<Rule::paired, Stage<T, runSteps>, char>::Type seconds;
    Board<State> board;
    Ends<Carried> ends[sideBySideBytes / sizeof(T)];
    uint32 ticket;
  };

  const Scan& p;
  Shared& shared;
  Rule rule;
  Seat seat;
  uint32 group;
  Origins origin;  // of the arrays alone

  DEVICE Scanner(const Scan& scan, Shared& memory) : p(scan), shared(memory), seat(scan) { rule.skipNaN = p.skipNaN, rule.parameter = p.parameter, rule.tame = false; }

  DEVICE void scan() {
    uint32 job = takeJob(), tile = job / uint32(p.groups);
    group = job - tile * uint32(p.groups);
    origin = originsOf<Rule::indexed || Rule::paired ? scanIndex + 1 : scanDst + 1>();

    uint32 tileSteps = seat.runs * runSteps;
    int64 first = uint64(tile) * tileSteps;
    int steps = kept(taken() ? int(lesser<int64>(tileSteps, p.steps - first)) : 0);
    Carried state = initial();
    Run<Rule> run = load(first, steps);
    if (p.runsAlone) run.emit(State(state));
    else state = scanTile(run, tile, state);
    if (p.keepsGaps) run.keepGaps();
    store(first, steps);

    auto carry = static_cast<Carried*>(p.port[scanCarry].data);
    if (carry && taken() && seat.run == 0 && tile + 1 == p.tiles) carry[originsOf().at[scanCarry]] = state;
  }

 private:
  DEVICE int64 lane() const { return (int64(group) << p.laneBits) + seat.lane; }
  DEVICE bool taken() const { return lane() < p.lanes; }

  // Those of the options are found where they are needed, which costs less than the registers to keep them.
  template <int n = scanOperands> DEVICE Origins originsOf() const {
    int64 at[n];
    UNROLL for (int i = 0; i < n; i++) at[i] = p.port[i].first;
    p.nest.move(at, taken() ? lane() : 0);
    Origins origins;
    UNROLL for (int i = 0; i < n; i++) origins.at[i] = at[i];
    return origins;
  }

  DEVICE uint32 takeJob() {
    if (!p.chain) return blockIdx.x;
    if (threadIdx.x == 0) shared.ticket = takeTicket(p);
    __syncthreads();
    return shared.ticket;
  }

  DEVICE Carried initial() const {
    if (p.carried) return static_cast<const Carried*>(p.carried)[originsOf().at[scanCarry]];
    State s = Run<Rule>::empty(p, rule);
    if (p.hasInitial) {
      const T* from = static_cast<const T*>(p.port[scanFrom].data);
      auto x = widen(from ? from[originsOf().at[scanFrom]] : fromBits<T>(p.initial));
      if (!(rule.skipNaN && isNaN(x))) s = rule.of(x, -1);
    }
    return Carried(s);
  }

  DEVICE uint32 marksOf(ScanOperand operand, const Run<Rule>& run) const {
    const Port& port = p.port[operand];
    return port.data && run.count > 0 ? uint32(loadBits(port.data, (operand == scanSrc ? origin : originsOf()).at[operand] + run.firstStep * port.step, port.step, run.count)) : 0;
  }

  DEVICE uint32 rowStarts(const Run<Rule>& run) const {
    if (!p.periodMarks) return 0;
    int64 past = run.firstStep - p.period.quotient(run.firstStep) * p.period.value, ahead = past ? p.period.value - past : 0;
    return ahead < run.count ? uint32(p.periodMarks << ahead) & ~0u >> (32 - run.count) : 0;
  }

  DEVICE Run<Rule> load(int64 first, int steps) {
    int start = seat.run * runSteps;
    Run<Rule> run = {p, rule, shared.values.run(), nullptr, nullptr, first + start, kept(greater(0, lesser(runSteps, steps - start)))};
    if constexpr (Rule::indexed) run.positions = shared.positions.run();
    if (!p.isPlain || p.hasRestarts) run.skips = marksOf(scanSkip, run), run.restarts = marksOf(scanRestart, run) | rowStarts(run);
    if constexpr (Rule::counts) {
      run.marks = marksOf(scanSrc, run);
    } else {
      shared.values.load(seat, {p.port[scanSrc], origin.at[scanSrc], first, steps});
      if constexpr (Rule::paired) {
        const Stretch<T> seconds(p.port[scanIndex], origin.at[scanIndex], first, steps);
        if (seconds.stride != 0) shared.seconds.load(seat, seconds);
        else if (steps > 0) shared.seconds.fill(*seconds.first);
        run.seconds = shared.seconds.run();
      }
      __syncthreads();
    }
    run.choosePath();
    return run;
  }

  DEVICE void store(int64 first, int steps) {
    __syncthreads();
    shared.values.store(seat, {p.port[scanDst], origin.at[scanDst], first, steps});
    if constexpr (Rule::indexed) shared.positions.store(seat, {p.port[scanIndex], origin.at[scanIndex], first, steps});
  }

  // scanTile emits the runs. It takes the lane's initial state, and returns that after the tile.
  DEVICE Carried scanTile(const Run<Rule>& run, uint32 tile, Carried state) {
    Prefixes<State> prefixes = scanRuns(rule, shared.board, seat, run.fold());
    Ends<Carried> carried = endsOf(tile, state, prefixes.total);
    Ends<State> ends = {State(carried.before), State(carried.after)};
    State end = reach(ends, prefixes.through, prefixes.total), start = handOn(shared.board, seat, ends.before, end);
    if constexpr (Rule::rounds) run.emitUntil(start, end);
    else run.emit(start);
    return carried.after;
  }

  DEVICE Ends<Carried> endsOf(uint32 tile, Carried state, const Span<State>& total) {
    auto beyond = [&](const Span<State>& span) { return rule.settle(advance(rule, state, {Carried(span.state), span.restarts})); };
    if (!p.chain) return {state, beyond(total)};
    // The threads of a lane's first two runs each find one end.
    if (threadIdx.x < greater(warpThreads, 2 * seat.pitch)) {
      const bool isThrough = seat.run == 0;
      const Span<State> span = Chain<State>{p, group, tile}.lookBack(rule, seat.lane, isThrough ? total : Span<State>{rule.identity(), false}, isThrough);
      if (seat.run < 2) (isThrough ? shared.ends[seat.lane].after : shared.ends[seat.lane].before) = beyond(span);
    }
    __syncthreads();
    return shared.ends[seat.lane];
  }

  // reach is advance through a part of a tile, held to the state that the next
  // tile starts from as Run::emitUntil holds a run's outputs.
  DEVICE State reach(const Ends<State>& ends, const Span<State>& part, const Span<State>& total) const {
    State s = rule.settle(advance(rule, ends.before, part));
    if constexpr (Rule::rounds) {
      bool isMoved = (part.state == total.state) | (rule.isBelow(part.state, total.state) & rule.isBelow(ends.after, s));
      if (isMoved & !total.restarts & !(part.state == rule.identity())) s = rule.heldTo(s, ends.after);
    }
    return s;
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
