// What comes before a run within its tile.
#pragma once

#include "scan_tile.cuh"

// A large state goes from thread to thread in packs through shared memory, since a shuffle moves only four bytes.
template <class State> constexpr bool isLarge = sizeof(State) > 32;

// A Span is what some consecutive steps do to a lane's state: they combine
// theirs with it or, if there is a restart among them, replace it.
template <class State> struct alignas(isLarge<State> ? packBytes : alignof(State)) Span {
  State state;
  int restarts;
};

template <class Rule, class State> DEVICE State advance(const Rule& rule, State before, const Span<State>& span) {
  return span.restarts ? span.state : rule.combine(before, span.state);
}

template <class Rule, class State> DEVICE Span<State> join(const Rule& rule, const Span<State>& a, const Span<State>& b) {
  return {advance(rule, a.state, b), a.restarts | b.restarts};
}

template <class State> DEVICE Span<State> shuffled(const Span<State>& span, int thread) {
  return {shuffled(span.state, thread), shuffled(span.restarts, thread)};
}

// A Board is shared memory with a span for each thread.
template <class State> using Board = Span<State>[blockThreads];

// Prefixes are the spans from the start of a lane's tile.
template <class State> struct Prefixes {
  Span<State> through;  // this thread's run
  Span<State> total;
};

// scanRuns is Sklansky's tree (1960): in each round, the upper half of a block
// of runs takes in the total of the lower. Unlike shifting and adding, it gives a
// neutral run the very prefix of the run before, and a growing one no less.
template <class Rule, class State> DEVICE Prefixes<State> scanRuns(const Rule& rule, Board<State>& board, const Seat& seat, Span<State> own) {
  auto lastOfLowerHalf = [&](int half) { return seat.leader - seat.pitch + (seat.run & -half) * seat.pitch; };
  const int inWarp = isLarge<State> ? 1 : seat.pitch == 1 ? lesser(seat.runs, warpThreads) : greater<uint32>(1, uint32(seat.runs) / (blockThreads / warpThreads));
  UNROLL for (int half = 1; half < warpThreads; half *= 2) {
    if (half >= inWarp) break;
    Span<State> lower = shuffled(own, lastOfLowerHalf(half));
    if (seat.run & half) own = join(rule, lower, own);
  }
  // Only the last of a lower half writes, and it writes in just one round.
  NO_UNROLL for (int half = inWarp; half < seat.runs; half *= 2) {
    if ((seat.run & (2 * half - 1)) == half - 1) board[threadIdx.x] = own;
    __syncthreads();
    if (seat.run & half) own = join(rule, board[lastOfLowerHalf(half)], own);
  }
  own.state = rule.settle(own.state);
  if (seat.run == seat.runs - 1) board[threadIdx.x] = own;
  __syncthreads();
  return {own, board[seat.threadOf(seat.runs - 1)]};
}

// handOn gives each run the state that the one before ends with, and the first run first.
template <class State> DEVICE State handOn(Board<State>& board, const Seat& seat, State first, State end) {
  if (seat.run < seat.runs - 1) board[threadIdx.x].state = end;  // the last run's span may still be read
  __syncthreads();
  if (seat.run > 0) first = board[threadIdx.x - seat.pitch].state;
  return first;
}
