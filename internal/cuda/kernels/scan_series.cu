// Linear recurrences, and carrying an element forward over gaps.
#define LAUNCH_BOUNDS BLOCK_THREADS, 4
#include "scan.cuh"

#include "scaled.cuh"

namespace {

// Some steps take h to decay*h + sum.
struct Affine {
  Scaled decay;
  float64 sum;
  int64 count;

  // Two prefixes of a lane show the same if they have as many elements.
  DEVICE bool operator==(const Affine& other) const { return count == other.count; }
};

template <class T> struct Recurrence : ScanRule<T, Affine> {
  static constexpr bool paired = true, rounds = true, unrolls = false;

  Computed<T> second;  // the decay

  DEVICE Affine identity() const { return {{1, 0}, 0, 0}; }
  DEVICE Computed<T> neutral() const { return NAN; }
  DEVICE Affine of(float64 x, int64) const { return {{1, 0}, x, 1}; }

  DEVICE Affine combine(Affine a, Affine b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    return {a.decay.times(b.decay).settled(), b.decay.times(a.sum).template rounded<float64>() + b.sum, a.count + b.count};
  }

  DEVICE Affine step(Affine s, float64 x, int64 position) const {
    return position < 0 ? s : Affine{s.decay.times(second), s.count == 0 ? x : second * s.sum + x, s.count + 1};
  }

  DEVICE Affine settle(Affine s) const { return {s.decay.settled(), s.sum, s.count}; }
  DEVICE T show(Affine s) const { return convert<T>(s.sum); }
};

template <class T> struct Latest {
  T value;
  int isSet;
  int64 age;  // the steps since then, or all of them
};

template <class T> struct FillForward : ScanRule<T, Latest<Computed<T>>> {
  using State = Latest<Computed<T>>;
  enum Parameter { blank, oldest };
  static constexpr bool unrolls = false;

  DEVICE State identity() const { return {}; }
  DEVICE Computed<T> neutral() const { return 0; }
  DEVICE State of(Computed<T> x, int64) const { return {x, true, 0}; }
  DEVICE State combine(State a, State b) const { return b.isSet ? b : State{a.value, a.isSet, a.age + b.age}; }
  DEVICE State step(State s, Computed<T> x, int64 position) const { return combine(s, {x, position >= 0, position < 0}); }

  DEVICE T show(State s) const {
    return s.isSet && s.age <= int64(this->parameter[oldest]) ? convert<T>(s.value) : fromBits<T>(this->parameter[blank]);
  }
};

}  // namespace

EACH_FLOAT(SCAN_BY, recur, Recurrence)
EACH_ELEMENT(SCAN_BY, fill_forward, FillForward)
