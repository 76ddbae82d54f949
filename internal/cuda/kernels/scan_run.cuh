// One thread's run of a scan: folding it, and replacing its elements by outputs.
#pragma once

#include "scan_runs.cuh"

// A Path is a form of the loop over a run. All but the general one take a whole
// run of tame elements, unrolled, and test no option that they do not name. For a
// rule that walks, the plain one is for warps in which nothing is absent or restarts.
enum Path { plainPath, restartingPath, generalPath };

template <class Rule> struct Run {
  using T = typename Rule::Element;
  using State = typename Rule::State;

  // A tile is 16 KB, or half that beside a second stage, as far as a run's marks fit 32 bits.
  static constexpr int tileSteps = (sizeof(T) == 8 ? 2048 : 4096) / (Rule::indexed || Rule::paired ? 2 : 1);
  static constexpr int steps = tileSteps / blockThreads < 32 ? tileSteps / blockThreads : 32;
  static constexpr int groupSteps = 4;  // which are read together, and after which the general path settles

  const Scan& p;
  Rule rule;
  T* values;         // in the stage
  int64* positions;  // likewise, if the rule is indexed
  const T* seconds;  // or paired
  int64 firstStep;
  int count;
  uint32 skips, restarts, marks;  // a bit for each step; marks are the elements of a count
  Path path;

  // An absent element adds +0 to a float sum, and an empty one is +0 where it can be seen.
  static DEVICE State empty(const Scan& p, const Rule& rule) { return Rule::sums && p.exclusive ? rule.of(rule.neutral(), -1) : rule.identity(); }

  DEVICE void choosePath() {
    if (!isInt<T> && rule.skipNaN && (Rule::walks || p.keepsGaps)) skips |= findNaNs();
    if constexpr (Rule::walks) {
      path = __all_sync(wholeWarp, count == steps && (skips | restarts) == 0 && !p.exclusive) ? plainPath : generalPath;
    } else {
      bool isQuick = !Rule::isLong && p.isPlain && count == steps && rule.isTame(loadAligned<steps>(values));
      path = !isQuick ? generalPath : p.hasRestarts ? restartingPath : plainPath;
    }
  }

  DEVICE Span<State> fold() const {
    if constexpr (Rule::counts) {
      if (path == plainPath) return {__popc(marks), false};
    }
    return {rule.settle(travel<false>(rule.identity())), restarts != 0};
  }

  DEVICE void emit(State start) const { travel<true>(start); }

  // emitUntil is emit for a run whose next one will go on from end. The tree
  // found that by another order of rounding, so the last outputs are moved to
  // it: then a neutral element repeats the last output, and no sum steps down.
  DEVICE void emitUntil(State start, State end) const {
    int unchangedFrom = count;
    NO_UNROLL while (unchangedFrom > 0 && isNeutral(unchangedFrom - 1)) unchangedFrom--;

    auto reached = widen(rule.show(travel<true>(start)));
    T last = rule.show(end);
    auto target = widen(last);
    // After a restart the tree has this run's own fold, which rounds as emit does if both go by step.
    if (!(reached < target || reached > target) || (restarts && !Rule::walks)) return;
    bool grows = widen(rule.show(start)) <= target;
    NO_UNROLL for (int i = count - 1; i >= 0; i--) {
      auto output = widen(values[i]);
      bool overshoots = grows && target < output && output <= reached;
      if (i < unchangedFrom - !p.exclusive && !overshoots) break;
      values[i] = last;
    }
  }

  // keepGaps comes after the outputs.
  DEVICE void keepGaps() const {
    if constexpr (!isInt<T>) {
      NO_UNROLL for (uint32 gaps = skips; gaps; gaps &= gaps - 1) values[__ffs(gaps) - 1] = convert<T>(NAN);
    }
  }

  // walk visits the steps from one on, for a rule that walks. Such a rule's skips include the NaNs.
  template <class F> DEVICE void walk(int from, F visit) const {
    if (path == plainPath) {
#pragma unroll 8
      for (int i = from; i < steps; i++) visit(i, false, false);
      return;
    }
    uint32 bit = 1u << from;
#pragma unroll 2
    for (int i = from; i < count; i++, bit += bit) visit(i, (skips & bit) != 0, (restarts & bit) != 0);
  }

  DEVICE bool isExclusive() const { return path != plainPath && p.exclusive; }

  DEVICE int countPresent(int from) const { return __popc(~skips << (32 - count) >> (32 - count + from)); }

  // lastPresent returns -1 if no step is.
  DEVICE int lastPresent() const { return count > 0 ? 31 - __clz(~skips & ~0u >> (32 - count)) : -1; }

  // lastStart returns the step from which a fold keeps anything.
  DEVICE int lastStart() const { return 31 - __clz(restarts | 1); }

 private:
  DEVICE uint32 findNaNs() const {
    const auto x = loadAligned<steps>(values), y = loadAligned<steps>(Rule::paired ? seconds : values);
    uint32 found = 0;
    UNROLL for (int i = 0; i < steps; i++) found |= isNaN(widen(x.at[i])) | isNaN(widen(y.at[i])) ? 1u << i : 0;
    return found;
  }

  DEVICE bool isAbsent(bool skipped, Computed<T> x) const { return skipped | (rule.skipNaN & isNaN(x)); }

  DEVICE bool isNeutral(int i) const {
    auto x = widen(values[i]);
    return isAbsent(skips >> i & 1, x) || x == rule.neutral();
  }

  template <bool emits> DEVICE State travel(State s) const {
    if constexpr (!Rule::walks) return takeEach<emits>(s);
    else return path == plainPath ? walkAs<emits, plainPath>(s) : walkAs<emits, generalPath>(s);
  }

  // walkAs gives the rule a copy of the run in which what the path implies is constant, so that its loops lose their tests.
  template <bool emits, Path form> DEVICE State walkAs(State s) const {
    Run known = *this;
    known.path = form;
    if (form == plainPath) known.skips = known.restarts = 0, known.count = steps;
    if constexpr (emits) return rule.emit(known, s);
    else return rule.fold(known);
  }

  template <bool emits> DEVICE State takeEach(State s) const {
    if (path == plainPath) return takeAll<emits, plainPath>(s);
    if (path == restartingPath) return takeAll<emits, restartingPath>(s);
    int i = 0;
    NO_UNROLL for (; !Rule::isLong && i + groupSteps <= count; i += groupSteps) s = rule.settle(take<groupSteps, emits, generalPath>(s, i));
    NO_UNROLL for (; i < count; i++) s = rule.settle(take<1, emits, generalPath>(s, i));
    return s;
  }

  // With more than 16 steps in view, ptxas reads so far ahead that it spills.
  template <bool emits, Path form> DEVICE State takeAll(State s) const {
#pragma unroll 4
    for (int i = 0; i < steps; i += groupSteps) s = take<groupSteps, emits, form>(s, i);
    return s;
  }

  // take goes n steps on from step i.
  template <int n, bool emits, Path form> DEVICE State take(State s, int i) const {
    constexpr bool isGeneral = form == generalPath;
    Rule own = rule;
    own.skipNaN = isGeneral && rule.skipNaN, own.tame = !isGeneral;
    const State afresh = isGeneral ? empty(p, own) : own.identity();
    const uint32 skipped = skips >> i, restarted = restarts >> i;
    Pack<T, n> group;
    Pack<int64, n> found;
    if constexpr (!Rule::counts) group = loadAligned<n>(values + i);
    int64 position = p.firstPosition + (firstStep + i) * p.positionStep;
    UNROLL for (int j = 0; j < n; j++, position += p.positionStep) {
      if constexpr (Rule::counts) group.at[j] = marks >> i >> j & 1;
      auto x = widen(group.at[j]);
      bool absent = isGeneral && isAbsent(skipped & 1 << j, x);
      if (form != plainPath && (restarted & 1 << j)) s = afresh;
      State next = own.step(s, absent ? own.neutral() : x, absent ? -1 : position), shown = isGeneral && p.exclusive ? s : next;
      group.at[j] = own.show(shown);
      if constexpr (Rule::indexed) found.at[j] = shown.position;
      s = next;
    }
    if constexpr (emits) storeAligned(values + i, group);
    if constexpr (emits && Rule::indexed) storeAligned(positions + i, found);
    return s;
  }
};
