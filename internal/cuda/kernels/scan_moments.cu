// Running means and variances, with equal or exponential weights.
#define BLOCK_THREADS 64
#define LAUNCH_BOUNDS BLOCK_THREADS, 4  // for states of up to 20 words
#include "scan.cuh"

namespace {

// Shares are the parts that two weights have in their total. Of none, the later has all.
struct Shares {
  bool isLaterHeavier;
  float64 total, lighter, earlier, later;

  // The lighter one is divided, since the other loses nothing by a subtraction.
  DEVICE Shares(float64 a, float64 b)
      : isLaterHeavier(b >= a), total(a + b), lighter((isLaterHeavier ? a : b) / fmax(total, 0x1p-1074)),
        earlier(isLaterHeavier ? lighter : 1 - lighter), later(isLaterHeavier ? 1 - lighter : lighter) {}
};

// An Average and a Spread each sum up some weighted elements, and the zero one none.
struct Average {
  float64 weight, mean;

  static DEVICE Average of(float64 x, float64 weight) { return {weight, x}; }

  // It moves from the heavier side, and by halves, which do not overflow.
  DEVICE Average plus(Average b) const {
    Shares s(weight, b.weight);
    float64 from = s.isLaterHeavier ? b.mean : mean, to = s.isLaterHeavier ? mean : b.mean;
    return {s.total, fma(2 * s.lighter, to * 0.5 - from * 0.5, from)};
  }

  DEVICE Average with(float64 x, float64 ofWeight) const { return plus(of(x, ofWeight)); }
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

  // with is plus for an element whose weight has a reciprocal.
  DEVICE Spread with(float64 x, float64 ofWeight) const {
    float64 total = weight + ofWeight, inverse = 1 / total, earlier = weight * inverse, later = ofWeight * inverse;
    float64 d = (origin - x) + offset, moved = earlier * d;
    return {total, x, moved, fma(later * moved, d, fma(earlier, squares, x - x)), earlier * fma(earlier, pairs, 2 * later)};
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
    const Entry e = entryAfter(a.trail * b.lead);
    scale(a, e.kept * b.firstFactor);
    a.rest = a.rest.plus(Summary::of(b.first, e.weight * b.firstFactor)).plus(b.rest), a.trail = b.trail, a.count += b.count;
    return a;
  }

  template <class Run> DEVICE State fold(const Run& run) const {
    const float64 lead = number(decay), gap = number(gapDecay);
    State s = identity();
    int i = run.lastStart();
    NO_UNROLL for (; i < run.count && (run.skips >> i & 1); i++) s.trail *= gap;
    if (i >= run.count) return s;
    s = {{}, widen(run.values[i]), 1, s.trail * lead, 1, float64(run.countPresent(i))};
    const Entry usual = entryAfter(lead);
    Entry next = usual;
    run.walk(i + 1, [&](int j, bool isAbsent, bool) {
      if (isAbsent) return void(next = entryAfter((s.trail *= gap) * lead));
      scale(s, next.kept);
      s.rest = s.rest.with(widen(run.values[j]), next.weight), s.trail = 1, next = usual;
    });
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
    run.walk(0, [&](int i, bool isAbsent, bool restarts) {
      if (restarts) seldom(), all = {}, count = 0, shown = convert<T>(float64(NAN));
      T before = shown;
      if (isAbsent) {
        all.weight *= gap;
      } else {
        all.weight *= lead;
        all = all.with(widen(run.values[i]), entering), shown = show(all, ++count);
        if (resets) all.weight = 1;
      }
      run.values[i] = isExclusive ? before : shown;
    });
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

  // An Entry is what becomes of the weights at an element: the earlier ones are multiplied, and it has its own.
  struct Entry { float64 kept, weight; };

  DEVICE Entry entryAfter(float64 decay) const {
    if (!has(rescales)) return {decay, 1};
    Shares shares(decay, number(entry));
    return {shares.earlier, shares.later};
  }

  static DEVICE void scale(State& s, float64 factor) { s.rest.weight *= factor, s.firstFactor *= factor; }
};

}  // namespace

EACH_FLOAT(SCAN, running_mean, RunningMoment, Average)
EACH_FLOAT(SCAN, running_spread, RunningMoment, Spread)
