// Running means and variances, with equal or exponential weights.
#define LAUNCH_BOUNDS BLOCK_THREADS, 2  // for states of up to 20 words
#include "scan.cuh"

namespace {

// Shares are the parts that two weights have in their total. Of none, the later has all.
struct Shares {
  float64 total, earlier, later;

  DEVICE Shares(float64 a, float64 b) : total(a + b), earlier(total > 0 ? a / total : 0), later(total > 0 ? b / total : 1) {}
};

// An Average and a Spread each sum up some weighted elements, and the zero one none.
struct Average {
  float64 weight, mean;

  static DEVICE Average of(float64 x, float64 weight) { return {weight, x}; }

  // It moves from the heavier side, and by halves, which do not overflow.
  DEVICE Average plus(Average b) const {
    Shares s(weight, b.weight);
    bool isHeavier = s.later > s.earlier;
    return {s.total, fma(2 * (isHeavier ? -s.earlier : s.later), b.mean * 0.5 - mean * 0.5, isHeavier ? b.mean : mean)};
  }

  DEVICE float64 statistic(bool, bool) const { return mean; }
};

// Its mean is an offset from a recent element, so that a large one costs no digits.
struct Spread {
  float64 weight, origin, offset;
  float64 squares;  // the weighted mean of the squared deviations
  float64 pairs;    // 1 - Σw²/(Σw)², built up without that subtraction

  static DEVICE Spread of(float64 x, float64 weight) { return {weight, x, 0, x - x, 0}; }

  DEVICE Spread plus(Spread b) const {
    Shares s(weight, b.weight);
    float64 d = (b.origin - origin) + (b.offset - offset), moved = s.earlier * d;
    bool stays = s.later == 0;
    return {s.total, stays ? origin : b.origin, stays ? offset : b.offset - moved,
            fma(s.later * moved, d, fma(s.earlier, squares, s.later * b.squares)),
            fma(s.earlier, fma(s.earlier, pairs, 2 * s.later), s.later * s.later * b.pairs)};
  }

  DEVICE float64 statistic(bool ofPopulation, bool takesRoot) const {
    float64 variance = ofPopulation ? squares : squares / pairs;
    return takesRoot ? sqrt(variance) : variance;
  }
};

// What the first element of some steps weighs depends on the gap before them, so it is kept apart.
template <class Summary> struct Weighed {
  Summary rest;
  float64 first, firstFactor;  // by which later steps have scaled its weight
  float64 lead, trail;         // the decay up to the first element, and since the last
  float64 count;

  // Two prefixes of a lane show the same if they have as many elements.
  DEVICE bool operator==(const Weighed& other) const { return count == other.count; }
};

template <class Summary, class T> struct RunningMoment : ScanRule<T, Weighed<Summary>> {
  using State = Weighed<Summary>;
  enum Parameter { decay, gapDecay, entry, minCount, flags };
  enum Flag { rescales = 1, ofPopulation = 2, takesRoot = 4 };
  static constexpr bool rounds = true, walks = true;

  DEVICE float64 number(Parameter i) const { return fromBits<float64>(this->parameter[i]); }
  DEVICE bool has(Flag flag) const { return this->parameter[flags] & flag; }

  DEVICE State identity() const { return {{}, 0, 0, 0, 1, 0}; }
  DEVICE Computed<T> neutral() const { return NAN; }
  DEVICE State of(float64 x, int64) const { return {{}, x, 1, number(decay), 1, 1}; }

  DEVICE State combine(State a, State b) const {
    if (b.count == 0) return a.trail *= b.trail, a;
    if (a.count == 0) return b.lead *= a.trail, b;
    a = enter(a, b.first, b.lead, b.firstFactor);
    a.rest = a.rest.plus(b.rest), a.trail = b.trail, a.count += b.count;
    return a;
  }

  template <class Run> DEVICE State fold(const Run& run) const {
    const float64 lead = number(decay), gap = number(gapDecay);
    State s = identity();
    int i = run.lastStart();
    NO_UNROLL for (; i < run.count && run.isAbsent(run.skips >> i & 1, widen(run.values[i]), i); i++) s.trail *= gap;
    if (i >= run.count) return s;
    s = {{}, widen(run.values[i]), 1, s.trail * lead, 1, 1};
    NO_UNROLL for (i++; i < run.count; i++) {
      auto x = widen(run.values[i]);
      if (run.isAbsent(run.skips >> i & 1, x, i)) s.trail *= gap;
      else s = enter(s, x, lead, 1), s.trail = 1, s.count++;
    }
    return s;
  }

  // What comes before the run is known, so the first element joins the rest, and a step is the host's.
  template <class Run> DEVICE State emit(const Run& run, State start) const {
    const float64 lead = number(decay), gap = number(gapDecay), entering = number(entry);
    const bool resets = has(rescales), isExclusive = run.p.exclusive;
    Summary all = whole(start);
    float64 count = start.count;
    T shown = show(all, count);
    all.weight *= start.trail;
    NO_UNROLL for (int i = 0; i < run.count; i++) {
      auto x = widen(run.values[i]);
      if (run.restarts >> i & 1) all = {}, count = 0, shown = convert<T>(float64(NAN));
      T before = shown;
      if (run.isAbsent(run.skips >> i & 1, x, i)) {
        all.weight *= gap;
      } else {
        all.weight *= lead;
        all = all.plus(Summary::of(x, entering)), shown = show(all, ++count);
        if (resets) all.weight = 1;
      }
      run.values[i] = isExclusive ? before : shown;
    }
    return {all, 0, 0, 1, 1, count};
  }

  DEVICE State heldTo(State s, State target) const { return target.trail = s.trail, target; }

  DEVICE T show(State s) const { return show(whole(s), s.count); }

 private:
  static DEVICE Summary whole(State s) { return Summary::of(s.first, s.firstFactor).plus(s.rest); }

  DEVICE T show(Summary all, float64 count) const {
    float64 y = all.statistic(has(ofPopulation), has(takesRoot));
    return convert<T>(count < number(minCount) ? float64(NAN) : y);
  }

  // enter ages s by lead and adds x, and then scales all the weights by a factor.
  DEVICE State enter(State s, float64 x, float64 lead, float64 factor) const {
    float64 kept = s.trail * lead, weight = 1;
    if (has(rescales)) {
      Shares shares(kept, number(entry));
      kept = shares.earlier, weight = shares.later;
    }
    s.rest.weight *= kept * factor, s.firstFactor *= kept * factor;
    s.rest = s.rest.plus(Summary::of(x, weight * factor));
    return s;
  }
};

}  // namespace

EACH_FLOAT(SCAN, running_mean, RunningMoment, Average)
EACH_FLOAT(SCAN, running_spread, RunningMoment, Spread)
