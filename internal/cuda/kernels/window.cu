// Rolling windows. A tree has a summary of every aligned 4, 16, 64... elements of
// each lane, and a thread joins the few that make up its window.
#include "prelude.cuh"

#include "window_summaries.cuh"

namespace {

template <class T> DEVICE T elementOf(const WindowPort& port, int64 i) { return static_cast<const T*>(port.data)[i]; }

DEVICE bool isMarked(const WindowPort& port, int64 i) { return port.data && elementOf<uint64>(port, i >> 6) >> (i & 63) & 1; }

// wordOf returns the bits of an element as a float64 or an int64.
DEVICE uint64 wordOf(const Windows& p, const WindowPort& port, int64 i) {
  switch (p.srcKind) {
    case kindFloat32: return toBits<float64>(elementOf<float32>(port, i));
    case kindFloat16: return toBits<float64>(widen(elementOf<float16>(port, i)));
    case kindBFloat16: return toBits<float64>(widen(elementOf<bfloat16>(port, i)));
    case kindInt32: return int64(elementOf<int32>(port, i));
    case kindBit: return isMarked(port, i);
    default: return elementOf<uint64>(port, i);
  }
}

DEVICE void store(const Windows& p, int64 i, uint64 word) {
  void* dst = p.port[windowDst].data;
  switch (p.dstKind) {
    case kindFloat32: static_cast<float32*>(dst)[i] = convert<float32>(fromBits<float64>(word)); break;
    case kindFloat16: static_cast<float16*>(dst)[i] = convert<float16>(fromBits<float64>(word)); break;
    case kindBFloat16: static_cast<bfloat16*>(dst)[i] = convert<bfloat16>(fromBits<float64>(word)); break;
    case kindInt32: static_cast<uint32*>(dst)[i] = uint32(word); break;
    default: static_cast<uint64*>(dst)[i] = word;
  }
}

constexpr int fanInBits = 2, fanIn = 1 << fanInBits;

// A Level is the nodes of one height, after those of the lower ones. Level 0 is the elements.
template <class Summary> struct Level {
  const Windows& p;
  int height = 0;
  int64 start = 0;

  DEVICE int64 count() const { return p.positions >> fanInBits * height; }
  DEVICE void rise() { start += height > 0 ? p.lanes * count() : 0, height++; }
  DEVICE Summary& node(int64 lane, int64 i) const { return static_cast<Summary*>(p.tree)[start + p.index(lane, i, count())]; }
  DEVICE Summary read(int64 lane, int64 i) const { return height == 0 ? Summary::at(p, p.index(lane, i)) : node(lane, i); }
};

template <class Summary> DEVICE void build(const Windows& p) {
  TRAIT(stateBytes, int(sizeof(Summary)));
  Level<Summary> below{p};
  NO_UNROLL while (below.height < p.level - 1) below.rise();
  Level<Summary> level = below;
  level.rise();
  p.each(0, level.count(), [&](int64 lane, int64 i) {
    Summary s = below.read(lane, fanIn * i);
    NO_UNROLL for (int j = 1; j < fanIn; j++) s = s.plus(below.read(lane, fanIn * i + j));
    level.node(lane, i) = s;
  });
}

template <class Summary> DEVICE void roll(const Windows& p) {
  p.eachNew([&](int64 lane, int64 own) {
    const Bounds bounds(p, lane, own);
    Summary left = Summary::none(p), right = left;
    Level<Summary> level{p};
    NO_UNROLL for (int64 first = bounds.first, end = bounds.end; first < end; first >>= fanInBits, end >>= fanInBits, level.rise()) {
      NO_UNROLL while (first < end && ((first & (fanIn - 1)) || level.height == p.level)) left = left.plus(level.read(lane, first++));
      NO_UNROLL while (first < end && (end & (fanIn - 1))) right = level.read(lane, --end).plus(right);
    }
    int64 at[1];
    p.locate(at, lane, own);
    store(p, at[windowDst], left.plus(right).result(p, lane, own, bounds));
  });
}

}  // namespace

// gather leaves in starts each restart's own number, for a running maximum to spread.
KERNEL(gather, Windows) {
  p.eachNew([&](int64 lane, int64 own) {
    int64 at[windowOperands], i = p.index(lane, own);
    p.locate(at, lane, own);
    uint64 x = wordOf(p, p.port[windowX], at[windowX]), y = p.y ? wordOf(p, p.port[windowY], at[windowY]) : 0;
    bool isFloat = p.srcKind < kindInt32, hasNaN = isFloat && (isNaN(fromBits<float64>(x)) || isNaN(fromBits<float64>(y)));
    bool isAbsent = isMarked(p.port[windowSkip], at[windowSkip]) || (hasNaN && p.skipNaN);
    p.x[i] = isAbsent ? (isFloat ? vacant : p.nothing) : hasNaN ? toBits(float64(NAN)) : x;
    if (p.y) p.y[i] = y;
    if (p.starts) p.starts[i] = isMarked(p.port[windowRestart], at[windowRestart]) ? p.origin + own : 0;
    if (p.times && lane == 0) p.times[own] = elementOf<int64>(p.timePort, p.timePort.first + (own - p.inherited) * p.timePort.step);
  });
}

// check_times lowers found to 0 if a time goes back within a segment, and else to
// 1 more than the first position that a lane's last window has.
KERNEL(check_times, Windows) {
  p.eachNew([&](int64 lane, int64 own) {
    bool goesBack = own > 0 && (p.reverse ? p.times[own] > p.times[own - 1] : p.times[own] < p.times[own - 1]);
    if (goesBack && !(p.starts && p.starts[p.index(lane, own)] == p.origin + own)) atomicMin(p.found, 0ull);
    if (own + 1 == p.positions) atomicMin(p.found, uint64(1 + Bounds(p, lane, own).first));
  });
}

// mark_zeros makes a level's mask, which has a word to spare. At level 0 it first makes the keys.
KERNEL(mark_zeros, Windows) {
  for (int64 k = gridThread(); k < 64 * p.words; k += gridThreads()) {
    bool isElement = k < p.lanes * p.positions;
    if (isElement && p.level == 0) p.keys[k] = keyOf(fromBits<float64>(p.x[k]));
    uint32 marks = __ballot_sync(wholeWarp, isElement && !(p.keys[k] << p.level & signBit));
    if (k % warpThreads == 0) reinterpret_cast<uint32*>(p.zeros + p.level * p.words)[k / warpThreads] = marks;
  }
}

KERNEL(partition, Windows) {
  for (int64 k = gridThread(); k < p.lanes * p.positions; k += gridThreads()) {
    int64 before = zerosBefore(p, p.level, k);
    p.nextKeys[p.keys[k] << p.level & signBit ? allZeros(p, p.level) + k - before : before] = p.keys[k];
  }
}

#define STATISTIC(name, Summary)                   \
  KERNEL(build_##name, Windows) { build<Summary>(p); } \
  KERNEL(roll_##name, Windows) { roll<Summary>(p); }

STATISTIC(int_sum, OfIntegers<Add>)
STATISTIC(int_max, OfIntegers<Maximum>)
STATISTIC(int_min, OfIntegers<Minimum>)
STATISTIC(sum, OfFloats<Total>)
STATISTIC(max, OfFloats<Best<Maximum>>)
STATISTIC(min, OfFloats<Best<Minimum>>)
STATISTIC(mean, OfFloats<Mean>)
STATISTIC(spread, OfFloats<Side>)
STATISTIC(pair, OfFloats<Pair>)
STATISTIC(quantile, OfFloats<Quantile>)
