// One thread's run of a scan: folding it, and replacing its elements by outputs.
#pragma once

#include "scan_runs.cuh"

template <class Rule> struct Run {
  using T = typename Rule::Element;
  using State = typename Rule::State;

  static constexpr int groupSteps = 4;  // which are read together, and after which the state is settled

  const Scan& p;
  Rule rule;
  T* values;         // in the stage
  int64* positions;  // likewise, if the rule is indexed
  int64 firstStep;
  int count;
  uint32 skips, restarts, marks;  // a bit for each step; marks are the elements of a count

  // An absent element adds +0 to a float sum, and an empty one is +0 where it can be seen.
  static DEVICE State empty(const Scan& p, const Rule& rule) { return p.exclusive ? rule.of(rule.neutral(), -1) : rule.identity(); }

  DEVICE Span<State> fold() const { return {travel<false>(rule.identity()), restarts != 0}; }

  DEVICE void emit(State start) const { travel<true>(start); }

  // emitUntil is emit for a run whose next one will go on from end. The tree
  // found that by another order of rounding, so the last outputs are moved to
  // it: then a neutral element repeats the last output, and no sum steps down.
  DEVICE void emitUntil(State start, State end) const {
    int unchangedFrom = count;
    NO_UNROLL while (unchangedFrom > 0 && isNeutral(unchangedFrom - 1)) unchangedFrom--;
    unchangedFrom -= !p.exclusive;

    auto reached = widen(rule.show(travel<true>(start)));
    T last = rule.show(end);
    auto target = widen(last);
    if (!(reached < target || reached > target) || restarts) return;
    bool grows = widen(rule.show(start)) <= target;
    NO_UNROLL for (int i = count - 1; i >= 0; i--) {
      auto output = widen(values[i]);
      bool overshoots = grows && target < output && output <= reached;
      if (i < unchangedFrom && !overshoots) break;
      values[i] = last;
    }
  }

 private:
  DEVICE bool isAbsent(bool skipped, Computed<T> x) const { return skipped || (rule.skipNaN && isNaN(x)); }

  DEVICE bool isNeutral(int i) const {
    auto x = widen(values[i]);
    return isAbsent(skips >> i & 1, x) || x == rule.neutral();
  }

  template <bool emits> DEVICE State travel(State s) const {
    int i = 0;
    if (p.isPlain) {
      NO_UNROLL for (; i + groupSteps <= count; i += groupSteps) s = take<groupSteps, emits, false>(s, i);
    } else {
      NO_UNROLL for (; i + groupSteps <= count; i += groupSteps) s = take<groupSteps, emits, true>(s, i);
    }
    NO_UNROLL for (; i < count; i++) s = take<1, emits, true>(s, i);
    return s;
  }

  // take goes n steps on from step i.
  template <int n, bool emits, bool hasOptions> DEVICE State take(State s, int i) const {
    Rule own = rule;
    own.skipNaN = hasOptions && rule.skipNaN;
    Pack<T, n> group;
    Pack<int64, n> found;
    if constexpr (!Rule::counts) group = loadAligned<n>(values + i);
    UNROLL for (int j = 0; j < n; j++) {
      if constexpr (Rule::counts) group.at[j] = marks >> i >> j & 1;
      auto x = widen(group.at[j]);
      int64 position = p.firstPosition + (firstStep + i) * p.positionStep + j * p.positionStep;
      if (hasOptions && (restarts >> i & 1 << j)) s = empty(p, own);
      if (hasOptions && isAbsent(skips >> i & 1 << j, x)) x = own.neutral(), position = -1;
      State next = own.step(s, x, position), shown = hasOptions && p.exclusive ? s : next;
      group.at[j] = own.show(shown);
      if constexpr (Rule::indexed) found.at[j] = shown.position;
      s = next;
    }
    if constexpr (emits) storeAligned(values + i, group);
    if constexpr (emits && Rule::indexed) storeAligned(positions + i, found);
    return own.settle(s);
  }
};
