// Running means and variances, with equal or exponential weights.
#define BLOCK_THREADS 64
#define LAUNCH_BOUNDS BLOCK_THREADS, 4  // for states of up to 20 words
#include "scan.cuh"

namespace {

constexpr float64 leastWeight = 0x1p-1074;

// Shares are the parts that two weights have in their total. Of none, the later has all.
struct Shares {
  float64 total, earlier, later;

  // The lighter one is divided, since the other loses nothing by a subtraction.
  DEVICE Shares(float64 a, float64 b) : total(a + b) {
    const float64 lighter = fmin(a, b) / fmax(total, leastWeight);
    earlier = b >= a ? lighter : 1 - lighter, later = b >= a ? 1 - lighter : lighter;
  }
};

// Sums are those of a run's deviations from one of its elements, in some unit. They take no division.
struct Sums {
  float64 origin, perUnit;
  float64 weight, deviations, squares;
  float64 pairs;  // of the products of each two weights

  DEVICE void add(float64 x, float64 kept, float64 ofWeight) {
    const float64 d = fma(x, perUnit, -origin * perUnit), weighted = ofWeight * d, earlier = weight * kept;
    deviations = fma(deviations, kept, weighted), squares = fma(weighted, d, squares * kept);
    pairs = fma(pairs, kept * kept, earlier * ofWeight), weight = earlier + ofWeight;
  }
};

// An Average and a Spread each sum up some weighted elements, and the zero one none.
struct Average {
  float64 weight, mean;

  static DEVICE Average of(float64 x, float64 weight) { return {weight, x}; }

  static DEVICE Average of(const Sums& s) { return {s.weight, fma(s.deviations / fmax(s.weight, 1.0), 1 / s.perUnit, s.origin)}; }
  static DEVICE bool fits(const Sums& s) { return isfinite(s.deviations); }

  DEVICE Average plus(Average b) const { return toward(b, fmax(weight + b.weight, leastWeight)); }
  DEVICE Average with(float64 x, float64 ofWeight) const { return toward(of(x, ofWeight), weight + ofWeight); }

  // It moves from the heavier side, and by halves, which do not overflow.
  DEVICE Average toward(Average b, float64 divisor) const {
    const bool isHeavier = b.weight >= weight;
    const float64 way = (isHeavier ? -weight : b.weight) / divisor;
    return {weight + b.weight, fma(way + way, b.mean * 0.5 - mean * 0.5, isHeavier ? b.mean : mean)};
  }

  DEVICE float64 statistic(bool, bool) const { return mean; }
};

// Its mean is an offset from a recent element, so that a large one costs no digits.
struct Spread {
  float64 weight, origin, offset;
  float64 squares;  // the weighted mean of the squared deviations
  float64 pairs;    // 1 - Σw²/(Σw)², built up without that subtraction

  static DEVICE Spread of(float64 x, float64 weight) { return {weight, x, 0, x - x, 0}; }

  static DEVICE Spread of(const Sums& s) {
    const float64 inverse = 1 / fmax(s.weight, 1.0), unit = 1 / s.perUnit, mean = s.deviations * inverse;
    return {s.weight, s.origin, mean * unit, greater(0.0, fma(-mean, mean, s.squares * inverse)) * unit * unit, 2 * s.pairs * inverse * inverse};
  }

  static DEVICE bool fits(const Sums& s) { return isfinite(s.squares); }

  DEVICE Spread plus(Spread b) const {
    Shares s(weight, b.weight);
    float64 d = (b.origin - origin) + (b.offset - offset), moved = s.earlier * d;
    bool stays = s.later == 0;
    return {s.total, stays ? origin : b.origin, stays ? offset : b.offset - moved,
            fma(s.later * moved, d, fma(s.earlier, squares, s.later * b.squares)),
            fma(s.earlier, fma(s.earlier, pairs, 2 * s.later), s.later * s.later * b.pairs)};
  }

  // with is plus for an element whose weight has a reciprocal.
  DEVICE Spread with(float64 x, float64 ofWeight) const {
    float64 total = weight + ofWeight, inverse = 1 / total, earlier = weight * inverse, later = ofWeight * inverse;
    float64 d = (origin - x) + offset, moved = earlier * d;
    return {total, x, moved, fma(later * moved, d, fma(earlier, squares, x - x)), earlier * fma(earlier, pairs, 2 * later)};
  }

  DEVICE float64 statistic(bool ofPopulation, bool takesRoot) const {
    const float64 variance = squares / (ofPopulation ? 1 : pairs);
    return takesRoot ? sqrt(variance) : variance;
  }
};

// If weights are rescaled, that of the first element of some steps depends on the gap before them. So it is kept apart, with the decay up to it.
template <bool rescales> struct Opening { float64 first, lead; };
template <> struct Opening<false> {};

template <class Summary, bool rescales> struct Weighed : Opening<rescales> {
  Summary rest;
  float64 factor;  // by which the steps up to the last element, but for an opening, have scaled earlier weights
  float64 trail;   // the decay since then
  float64 count;

  // Two prefixes of a lane show the same if they have as many elements.
  DEVICE bool operator==(const Weighed& other) const { return count == other.count; }

  DEVICE void scale(float64 by) { rest.weight *= by, factor *= by; }

  // follow puts some decay before the first element.
  DEVICE void follow(float64 decay) {
    if constexpr (rescales) this->lead *= decay;
    else factor *= decay;
  }

  DEVICE Summary whole() const {
    if constexpr (rescales) return Summary::of(this->first, factor).plus(rest);
    else return rest;
  }
};

template <class Summary, bool rescales, class T> struct RunningMoment : ScanRule<T, Weighed<Summary, rescales>> {
  using State = Weighed<Summary, rescales>;
  enum Parameter { decay, gapDecay, entry, minCount, flags };
  enum Flag { ofPopulation = 1, takesRoot = 2 };
  static constexpr bool rounds = true, walks = true;

  DEVICE float64 number(Parameter i) const { return fromBits<float64>(this->parameter[i]); }

  DEVICE State identity() const { return {{}, {}, 0, 1, 0}; }
  DEVICE Computed<T> neutral() const { return NAN; }

  DEVICE State of(float64 x, int64) const {
    if constexpr (rescales) return {{x, number(decay)}, {}, 1, 1, 1};
    else return {{}, Summary::of(x, 1), number(decay), 1, 1};
  }

  DEVICE State combine(State a, State b) const {
    if (b.count == 0) return a.trail *= b.trail, a;
    if (a.count == 0) return b.follow(a.trail), b;
    if constexpr (rescales) {
      const Entry e = entryAfter(a.trail * b.lead);
      a.scale(e.kept * b.factor);
      a.rest = a.rest.plus(Summary::of(b.first, e.weight * number(entry) * b.factor));
    } else {
      a.scale(a.trail * b.factor);
    }
    a.rest = a.rest.plus(b.rest), a.trail = b.trail, a.count += b.count;
    return a;
  }

  // The last element is among the heaviest, so sums about it cancel few digits. If they overflow, they are made again in a huge unit.
  template <class Run> DEVICE State fold(const Run& run) const {
    const float64 gap = number(gapDecay);
    const Entry usual = {number(decay), 1};
    State idle = identity();
    int i = run.lastStart();
    NO_UNROLL for (; i < run.count && (run.skips >> i & 1); i++) idle.trail *= gap;
    if (i >= run.count) return idle;
    NO_UNROLL for (float64 perUnit = 1;; perUnit = 0x1p-520) {
      State s = of(widen(run.values[i]), 0);
      Sums sums = {widen(run.values[run.lastPresent()]), perUnit};
      if (!rescales) sums.add(widen(run.values[i]), 0, 1);
      Entry next = usual;
      run.walk(i + 1, [&](int j, bool isAbsent, bool) {
        if (isAbsent) return void(next = entryAfter((s.trail *= gap) * usual.kept));
        sums.add(widen(run.values[j]), next.kept, next.weight);
        s.factor *= next.kept, s.trail = 1, next = usual;
      });
      if (isSame<T, float64> && perUnit == 1 && !Summary::fits(sums)) continue;
      s.rest = Summary::of(sums), s.rest.weight *= usualWeight(), s.count = run.countPresent(i);
      s.follow(idle.trail);
      return s;
    }
  }

  // What comes before the run is known, so a step is the host's.
  template <class Run> DEVICE State emit(const Run& run, State start) const {
    const float64 lead = number(decay), gap = number(gapDecay), entering = usualWeight();
    const int form = kept(int(this->parameter[flags]));
    auto lackingAfter = [&](float64 count) { return kept(int(fmin(fmax(number(minCount) - count, 0.0), Run::steps + 1.0))); };
    const int allLacking = lackingAfter(0);
    int lacking = lackingAfter(start.count);
    Summary all = start.whole();
    T shown = show(all, form, lacking > 0);
    all.weight *= start.trail;
    run.walk(0, [&](int i, bool isAbsent, bool restarts) {
      if (restarts) seldom(), all = {}, lacking = allLacking, shown = convert<T>(float64(NAN));
      const T before = shown;
      all.weight *= isAbsent ? gap : lead;
      if (!isAbsent) {
        all = all.with(widen(run.values[i]), entering), shown = show(all, form, --lacking > 0);
        if (rescales) all.weight = 1;
      }
      run.values[i] = run.isExclusive() ? before : shown;
    });
    return {{}, all, 0, 1, lacking > 0 ? 0 : number(minCount)};  // it is only shown
  }

  DEVICE State heldTo(State s, State target) const { return target.trail = s.trail, target; }

  DEVICE T show(State s) const { return show(s.whole(), int(this->parameter[flags]), s.count < number(minCount)); }

 private:
  static DEVICE T show(Summary all, int form, bool isShort) {
    const float64 y = all.statistic(form & ofPopulation, form & takesRoot);
    return convert<T>(isShort ? NAN : y);
  }

  DEVICE float64 usualWeight() const { return rescales ? number(entry) : 1; }

  // An Entry is what becomes of the weights at an element: the earlier ones are multiplied, and it has so many times the usual one.
  struct Entry { float64 kept, weight; };

  DEVICE Entry entryAfter(float64 decay) const {
    const float64 inverse = rescales ? 1 / (decay + number(entry)) : 1;
    return {decay * inverse, inverse};
  }
};

template <class Summary, class T> using Adjusted = RunningMoment<Summary, false, T>;
template <class Summary, class T> using Recursive = RunningMoment<Summary, true, T>;

}  // namespace

EACH_FLOAT(SCAN, running_mean, Adjusted, Average)
EACH_FLOAT(SCAN, running_spread, Adjusted, Spread)
EACH_FLOAT(SCAN, recursive_mean, Recursive, Average)
EACH_FLOAT(SCAN, recursive_spread, Recursive, Spread)
