// Running maxima and minima. A NaN wins, and so does the later of a tie.
#include "scan.cuh"

#include "operators.cuh"

namespace {

template <class Op, class T> struct RunningBest : ScanRule<T, Computed<T>> {
  using State = Computed<T>;

  // Under skipNaN no element is a NaN, so one can stand for nothing.
  DEVICE State identity() const {
    if constexpr (!isInt<T>) {
      if (this->skipNaN) return NAN;
    }
    return Op::template identity<State>();
  }

  DEVICE bool replaces(State x, State best) const {
    return this->skipNaN && (isNaN(x) || isNaN(best)) ? !isNaN(x) : Op::reaches(x, best);
  }

  DEVICE State neutral() const { return identity(); }
  DEVICE State of(State x, int64) const { return x; }
  DEVICE State combine(State a, State b) const { return replaces(b, a) ? b : a; }
  DEVICE State step(State s, State x, int64) const { return combine(s, x); }
  DEVICE T show(State s) const { return convert<T>(s); }
};

template <class Op, class T> struct RunningSearch : ScanRule<T, Found<Computed<T>>> {
  using State = Found<Computed<T>>;
  static constexpr bool indexed = true;

  DEVICE RunningBest<Op, T> values() const { return {{this->skipNaN, nullptr, this->tame}}; }

  DEVICE State identity() const { return {values().identity(), -1}; }
  DEVICE Computed<T> neutral() const { return values().identity(); }
  DEVICE State of(Computed<T> x, int64 position) const { return {x, position}; }
  // From's value has no position either, but it never comes second.
  DEVICE State combine(State a, State b) const { return (this->tame || b.position >= 0) && values().replaces(b.value, a.value) ? b : a; }
  DEVICE State step(State s, Computed<T> x, int64 position) const { return combine(s, of(x, position)); }
  DEVICE T show(State s) const { return convert<T>(s.value); }
};

}  // namespace

EACH_ELEMENT(SCAN, cum_max, RunningBest, Maximum)
EACH_ELEMENT(SCAN, cum_min, RunningBest, Minimum)
EACH_ELEMENT(SCAN, cum_max_index, RunningSearch, Maximum)
EACH_ELEMENT(SCAN, cum_min_index, RunningSearch, Minimum)
