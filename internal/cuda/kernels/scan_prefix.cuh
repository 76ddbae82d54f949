// What comes before a run: within its tile, and before the tile.
#pragma once

#include "scan_tile.cuh"

// A Span is what some consecutive steps do to a lane's state: they combine
// theirs with it or, if there is a restart among them, replace it.
template <class State> struct Span {
  State state;
  bool restarts;
};

template <class Rule, class State> DEVICE State advance(const Rule& rule, State before, const Span<State>& span) {
  return span.restarts ? span.state : rule.combine(before, span.state);
}

template <class Rule, class State> DEVICE Span<State> join(const Rule& rule, const Span<State>& a, const Span<State>& b) {
  return {advance(rule, a.state, b), a.restarts || b.restarts};
}

// A Board is shared memory with a span for each thread.
template <class State> struct Board {
  State states[blockThreads];
  bool restarts[blockThreads];

  DEVICE Span<State> get(int i) const { return {states[i], restarts[i]}; }
  DEVICE void set(int i, const Span<State>& span) { states[i] = span.state, restarts[i] = span.restarts; }
};

// A lane's runs are scanned in teams, and then the teams are. Both are done in
// order, so each prefix is exactly the one before it joined with one more span.
// The square root of the block's size makes the two loops equally short.
constexpr int teamRuns = 16;

template <class State> struct TilePrefix {
  Span<State> teams;  // before this thread's team
  Span<State> runs;   // of its team, before its own
  Span<State> total;  // of its lane of the tile
};

template <class Rule, class State>
DEVICE TilePrefix<State> scanRuns(const Scan& p, const Rule& rule, Board<State>& board, const Seat& seat, Span<State> own) {
  int runs = p.runs.len(), first = seat.turn / teamRuns * teamRuns;
  Span<State> nothing = {rule.identity(), false};
  if (runs == 1) return {nothing, nothing, own};

  auto place = [&](int turn) { return seat.lane * p.lanePitch() + turn * p.runPitch(); };
  if (seat.taken) board.set(place(seat.turn), own);
  __syncthreads();
  if (seat.taken && seat.turn == first) {
    NO_UNROLL for (int turn = first + 1; turn < lesser(first + teamRuns, runs); turn++) {
      own = join(rule, own, board.get(place(turn)));
      board.set(place(turn), own);
    }
  }
  __syncthreads();
  if (seat.leads()) {
    NO_UNROLL for (int team = teamRuns; team < runs; team += teamRuns) {
      int last = place(lesser(team + teamRuns, runs) - 1);
      own = join(rule, own, board.get(last));
      board.set(last, own);
    }
  }
  __syncthreads();
  if (!seat.taken) return {nothing, nothing, nothing};
  return {first > 0 ? board.get(place(first - 1)) : nothing,
          seat.turn > first ? board.get(place(seat.turn - 1)) : nothing,
          board.get(place(runs - 1))};
}

// A Chain passes the states of a group of lanes from tile to tile, by decoupled
// look-back (Merrill and Garland, 2016). A tile publishes its own total at
// once, and its final state when it knows it.
template <class State> struct Chain {
  enum Status : uint32 { pending, hasTotal, hasFinal };

  // A record is a total's state, whether it restarts, and the final state.
  static constexpr int stateWords = (sizeof(State) + 7) / 8, recordWords = 2 * stateWords + 1;
  static constexpr uint32 pauseNanoseconds = 40;

  const Scan& p;
  int64 group, tile;

  // lookBack returns the state before the tile; initial is that of the first.
  // It starts from the nearest final state and adds the later totals in order,
  // as those tiles will themselves, so where it starts makes no difference.
  template <class Rule>
  DEVICE State lookBack(const Rule& rule, Board<State>& board, uint32& nearest, const Seat& seat, int lanes, State initial,
                        const Span<State>& total) const {
    State before = initial;
    if (tile > 0) {
      if (seat.leads()) {
        write(record(tile, seat.lane), total.state);
        record(tile, seat.lane)[stateWords] = total.restarts;
      }
      if (threadIdx.x == 0) nearest = ~0u;
      announce(seat, hasTotal);
      int64 start = tile - distanceToFinal(nearest);
      if (seat.leads()) before = read(record(start, seat.lane) + stateWords + 1);
      before = addTotals(rule, board, seat, lanes, start + 1, before);
      if (seat.leads()) board.states[seat.lane] = before;
    }
    if (seat.leads()) write(record(tile, seat.lane) + stateWords + 1, advance(rule, before, total));
    announce(seat, hasFinal);
    return tile > 0 && seat.taken ? board.states[seat.lane] : before;
  }

 private:
  // Volatile accesses go past the multiprocessor's own cache.
  DEVICE volatile uint32& status(int64 of) const { return p.progress[1 + group * p.tiles + of]; }
  DEVICE volatile uint64* record(int64 of, int lane) const {
    return p.published + ((group * p.tiles + of) * p.tileLanes.value + lane) * recordWords;
  }

  static DEVICE void write(volatile uint64* to, const State& state) {
    uint64 words[stateWords] = {};
    memcpy(words, &state, sizeof state);
    UNROLL for (int i = 0; i < stateWords; i++) to[i] = words[i];
  }

  static DEVICE State read(const volatile uint64* from) {
    uint64 words[stateWords];
    UNROLL for (int i = 0; i < stateWords; i++) words[i] = from[i];
    State state;
    memcpy(&state, words, sizeof state);
    return state;
  }

  // announce sets the tile's status once every lane's record is visible.
  DEVICE void announce(const Seat& seat, Status reached) const {
    if (seat.leads()) __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      status(tile) = reached;
    }
  }

  // distanceToFinal has each thread watch one earlier tile. Those have all
  // started, as tickets are taken in order, so no wait is endless.
  DEVICE uint32 distanceToFinal(uint32& nearest) const {
    for (uint32 distance = threadIdx.x + 1;; distance += blockThreads) {
      uint32 seen = pending;
      if (distance <= tile) {
        while ((seen = status(tile - distance)) == pending) __nanosleep(pauseNanoseconds);
        __threadfence();
      }
      uint32 finals = __ballot_sync(wholeWarp, seen == hasFinal);
      if (int(threadIdx.x % warpThreads) == __ffs(finals) - 1) atomicMin(&nearest, distance);
      if (__syncthreads_or(finals != 0)) return nearest;
    }
  }

  // addTotals fetches as many totals at a time as there are threads.
  template <class Rule>
  DEVICE State addTotals(const Rule& rule, Board<State>& board, const Seat& seat, int lanes, int64 from, State state) const {
    int fetched = p.tileLanes.quotient(blockThreads);
    int mine = p.tileLanes.quotient(threadIdx.x), lane = threadIdx.x - mine * p.tileLanes.len();
    NO_UNROLL for (; from < tile; from += fetched) {
      int count = int(lesser<int64>(fetched, tile - from));
      if (mine < count && lane < lanes) {
        const volatile uint64* total = record(from + mine, lane);
        board.set(threadIdx.x, {read(total), total[stateWords] != 0});
      }
      __syncthreads();
      if (seat.leads()) {
        for (int i = 0; i < count; i++) state = advance(rule, state, board.get(i * p.tileLanes.len() + seat.lane));
      }
      __syncthreads();
    }
    return state;
  }
};
