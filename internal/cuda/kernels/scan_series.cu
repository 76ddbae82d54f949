// Linear recurrences, and carrying an element or a mark forward.
#define BLOCK_THREADS 64
#define LAUNCH_BOUNDS BLOCK_THREADS, 8
#include "scan.cuh"

#include "mask_rows.cuh"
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
  static constexpr bool paired = true, rounds = true, walks = true;

  DEVICE Affine identity() const { return {{1, 0}, 0, 0}; }
  DEVICE Computed<T> neutral() const { return NAN; }
  DEVICE Affine of(float64 x, int64) const { return {{1, 0}, x, 1}; }

  DEVICE Affine combine(Affine a, Affine b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    return {a.decay.times(b.decay), decayed(a.sum, b.decay) + b.sum, a.count + b.count};
  }

  // A tile's tree leaves a mantissa below 2^64, so most exponents make it a normal number.
  static DEVICE float64 decayed(float64 x, Scaled decay) {
    constexpr int ordinary = 900;
    if (uint64(decay.exponent + ordinary) <= 2 * ordinary) return x * (decay.mantissa * powerOfTwo(int(decay.exponent)));
    return decay.settled().times(x).rounded<float64>();
  }

  // The run's decays are multiplied as they are, and again with their exponents apart only if that leaves the range.
  template <class Run> DEVICE Affine fold(const Run& run) const {
    Affine s = identity();
    float64 product = 1, least = 1;
    eachPresent(run, [&](float64 x, float64 decay) {
      s.sum = s.count++ == 0 ? x : decay * s.sum + x;
      product *= decay, least = fmin(least, fabs(product));
    });
    if (least >= 0x1p-1022 && isfinite(product)) return {{product, 0}, s.sum, s.count};
    eachPresent(run, [&](float64, float64 decay) { s.decay = s.decay.times(decay).settled(); });
    return s;
  }

  template <class Run> DEVICE Affine emit(const Run& run, Affine s) const {
    const bool isExclusive = run.isExclusive();
    bool isEmpty = s.count == 0;
    run.walk(0, [&](int i, bool isAbsent, bool restarts) {
      auto x = widen(run.values[i]);
      if (restarts) s.sum = 0, isEmpty = true;
      float64 before = s.sum;
      if (!isAbsent) s.sum = isEmpty ? x : widen(run.seconds[i]) * s.sum + x, isEmpty = false;
      run.values[i] = convert<T>(isExclusive ? before : s.sum);
    });
    return s;
  }

  template <class Run, class F> static DEVICE void eachPresent(const Run& run, F visit) {
    run.walk(run.lastStart(), [&](int i, bool isAbsent, bool) {
      if (!isAbsent) visit(widen(run.values[i]), widen(run.seconds[i]));
    });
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
  static constexpr bool walks = true;

  DEVICE State identity() const { return {}; }
  DEVICE Computed<T> neutral() const { return 0; }
  DEVICE State of(Computed<T> x, int64) const { return {x, true, 0}; }
  DEVICE State combine(State a, State b) const { return b.isSet ? b : State{a.value, a.isSet, a.age + b.age}; }

  template <class Run> DEVICE State fold(const Run& run) const {
    const int from = run.lastStart(), last = run.lastPresent();
    return last < from ? State{0, false, run.count - from} : State{widen(run.values[last]), true, run.count - 1 - last};
  }

  // Left counts the steps for which the value may still be shown, as far as a run can tell.
  template <class Run> DEVICE State emit(const Run& run, State s) const {
    auto leftAt = [&](int64 age) { return int(greater<int64>(-1, lesser<int64>(Run::steps, int64(this->parameter[oldest]) - age))); };
    const T none = fromBits<T>(this->parameter[blank]);
    const int fresh = leftAt(0);
    int left = s.isSet ? leftAt(s.age) : -1;
    T value = convert<T>(s.value);
    auto each = [&](bool isExclusive) {
      run.walk(0, [&](int i, bool isAbsent, bool restarts) {
        const T x = run.values[i];
        left = restarts ? -1 : left;
        if (isExclusive) run.values[i] = left < 0 ? none : value;
        value = isAbsent ? value : x, left = isAbsent ? left - 1 : fresh;
        if (!isExclusive) run.values[i] = left < 0 ? none : value;
      });
    };
    run.isExclusive() ? each(true) : each(false);
    return s;
  }
};

// Each bit is for one of the 64 lanes of a word. Along a lane, they are all the same.
struct Seen { uint64 any, restart; };

// AnyMarked takes the words of a mask, and those of the restarts as its second input. Rows that have been
// joined into one lane restart at each; the parameters are the flags, and then their MaskRows or zeros.
struct AnyMarked : ScanRule<int64, Seen> {
  enum Flag { along, invertsInput, invertsOutput, isPlain };
  static constexpr bool paired = true, walks = true;

  DEVICE const MaskRows& rows() const { return *reinterpret_cast<const MaskRows*>(parameter + 1); }
  DEVICE uint64 allIf(Flag flag) const { return -(parameter[0] >> flag & 1); }

  DEVICE Seen identity() const { return {}; }
  DEVICE int64 neutral() const { return 0; }
  DEVICE Seen of(int64, int64) const { return {}; }
  DEVICE Seen combine(Seen a, Seen b) const { return {a.any & ~b.restart | b.any, a.restart | b.restart}; }

  // The last row that starts in a run hides what comes before it.
  template <class Run> DEVICE Seen fold(const Run& run) const {
    const int hidden = rows().pattern ? int(greater<int64>(0, run.count - 1 - (rows().length.value >> 6))) : 0;
    return travel<false>(run, greater(hidden, run.lastStart()), {});
  }

  template <class Run> DEVICE Seen emit(const Run& run, Seen s) const { return travel<true>(run, 0, s); }

  template <bool emits, class Run> DEVICE Seen travel(const Run& run, int from, Seen s) const {
    if (!allIf(isPlain)) return travelWithRestarts<emits, true>(run, from, s);
    return rows().pattern ? travelWithRestarts<emits, false>(run, from, s) : travelPlainly<emits>(run, from, s);
  }

  // Along a lane, the negative of a word has every bit above its lowest mark that the word itself lacks.
  template <bool emits, class Run> DEVICE Seen travelPlainly(const Run& run, int from, Seen s) const {
    const uint64 ifAlong = allIf(along);
    auto onward = [&](uint64 seen) { return seen ? seen | ifAlong : 0; };
    run.walk(from, [&](int i, bool, bool restarts) {
      const uint64 marks = run.values[i] ^ allIf(invertsInput);
      s.any = (emits && restarts ? 0 : s.any) | marks;
      if (emits) run.values[i] = (s.any | -marks & ifAlong) ^ allIf(invertsOutput), s.any = onward(s.any);
    });
    return {onward(s.any), 0};
  }

  template <bool emits, bool hasOptions, class Run> DEVICE Seen travelWithRestarts(const Run& run, int from, Seen s) const {
    const bool isAlong = !hasOptions || allIf(along), isBackward = hasOptions && run.p.positionStep < 0;
    auto turned = [&](uint64 word) { return isAlong && isBackward ? __brevll(word) : word; };
    // Backward, a row starts just before the next one's first position.
    const int64 hop = isBackward ? -64 : 64;
    RowStarts rowStarts(rows(), 64 * run.p.firstPosition + (run.firstStep + from) * hop + isBackward, hop);
    run.walk(from, [&](int i, bool, bool restarts) {
      const uint64 starts = (hasOptions ? run.seconds[i] : 0) | (!hasOptions || rows().pattern ? rowStarts.next() : 0);
      const uint64 marks = turned(run.values[i] ^ allIf(invertsInput)), goesOn = ~turned(starts);
      uint64 before = restarts ? 0 : s.any;
      // A mark travels along a word as a carry does through a sum.
      if (isAlong) before = ((marks | goesOn) + marks + (before & 1)) ^ (marks | goesOn) ^ marks;
      before &= goesOn;
      s = {before | marks, s.restart | ~goesOn};
      if (emits) run.values[i] = turned(hasOptions && run.isExclusive() ? before : s.any) ^ allIf(invertsOutput);
      if (isAlong) s = {uint64(int64(s.any) >> 63), s.restart ? ~0ull : 0};
    });
    return s;
  }
};

}  // namespace

EACH_FLOAT(SCAN_BY, recur, Recurrence)
EACH_ELEMENT(SCAN_BY, fill_forward, FillForward)
KERNEL(cum_any_int64, Scan) { scanWith<AnyMarked>(p); }
