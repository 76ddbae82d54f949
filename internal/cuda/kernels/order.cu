// What comes before and after a sort. The arrays are row-major, with the lanes last.
#include "prelude.cuh"

#include "any_kind.cuh"
#include "line.cuh"
#include "memory.cuh"
#include "sort_keys.cuh"

struct Coding {
  void *elements, *keys;
  int64* positions;  // may be null. With them, the zeros are equal
  int64 count, descends;
  Divisor steps;
};

template <class T> constexpr int codingWidth = packWidth<KeyOf<T>>;

template <class T> DEVICE void encode(const Coding& p) {
  eachPackOfRow<codingWidth<T>>(static_cast<const T*>(p.elements), p.count, [&](auto elements, int64 first, int count) {
    Pack<KeyOf<T>, codingWidth<T>> keys;
    UNROLL for (int i = 0; i < codingWidth<T>; i++) keys.at[i] = keyOf(elements.at[i], p.descends, p.positions);
    storePack(static_cast<KeyOf<T>*>(p.keys) + first, 1, count, keys);
  });
  if (p.positions) eachIndex(p.count, [&](int64 k) { p.positions[k] = k - p.steps.quotient(k) * p.steps.value; });
}

template <class T> DEVICE void decode(const Coding& p) {
  eachPackOfRow<codingWidth<T>>(static_cast<const KeyOf<T>*>(p.keys), p.count, [&](auto keys, int64 first, int count) {
    Pack<T, codingWidth<T>> elements;
    UNROLL for (int i = 0; i < codingWidth<T>; i++) elements.at[i] = elementOf<T>(keys.at[i], p.descends);
    storePack(static_cast<T*>(p.elements) + first, 1, count, elements);
  });
}

#define CODING(name, T) KERNEL(encode_##T, Coding) { encode<T>(p); } KERNEL(decode_##T, Coding) { decode<T>(p); }
EACH_ELEMENT(CODING, )

// Runs are the sorted keys of some lanes, in which equal ones are neighbours.
struct Runs {
  AnyArray keys;
  const int64* positions;
  int64* numbers;  // of each key's run in its lane, from 1
  int64 count;
  Divisor steps;

  DEVICE int64 key(int64 k) const { return keys.load<int64>(k); }
  DEVICE int64 laneStart(int64 k) const { return steps.quotient(k) * steps.value; }
  DEVICE bool starts(int64 k) const { return k == laneStart(k) || key(k - 1) != key(k); }

  // Most runs are of one key, and need no search.
  DEVICE int64 start(int64 k) const {
    return starts(k) ? k : firstFailing(laneStart(k), k, [&, own = key(k)](int64 i) { return key(i) != own; });
  }
  DEVICE int64 end(int64 k) const {
    int64 laneEnd = laneStart(k) + steps.value;
    return k + 1 == laneEnd || starts(k + 1) ? k + 1 : firstFailing(k, laneEnd, [&, own = key(k)](int64 i) { return key(i) == own; });
  }
};

KERNEL(mark_runs, Runs) { eachIndex(p.count, [&](int64 k) { p.numbers[k] = p.starts(k); }); }

struct Ranking {
  Runs runs;
  float64* ranks;
  enum : int64 { mean, lowest, highest, ordinal, consecutive } ties;
  int64 hasNaN, nanKey;
};

KERNEL(rank, Ranking) {
  eachIndex(p.runs.count, [&](int64 k) {
    int64 first = p.runs.laneStart(k), lo = k, hi = k + 1;
    if (p.ties < Ranking::ordinal) lo = p.runs.start(k), hi = p.runs.end(k);
    float64 rank = p.ties == Ranking::consecutive ? p.runs.numbers[k]
                   : p.ties == Ranking::mean      ? 0.5 * (lo + 1 + hi - 2 * first)
                                                  : (p.ties == Ranking::highest ? hi : lo + 1) - first;
    p.ranks[first + p.runs.positions[k]] = p.hasNaN && p.runs.key(k) == p.nanKey ? NAN : rank;
  });
}

struct Distinct {
  Runs runs;
  int64 *inverse, *firsts, *counts;
};

KERNEL(unique, Distinct) {
  eachIndex(p.runs.count, [&](int64 k) {
    int64 run = p.runs.numbers[k] - 1;
    p.inverse[p.runs.positions[k]] = run;
    if (p.runs.starts(k)) p.firsts[run] = p.runs.positions[k], p.counts[run] = p.runs.end(k) - k;
  });
}

// With groups, a lane is sorted by twice the key, plus one if the element is absent, and then by the elements.
struct Quantile {
  AnyArray dst, src, keys;
  const int64* positions;  // null if src is sorted itself, and then there are no keys
  int64 count, steps, dstFirst, dstStride, skipsNaN;
  float64 q;
  Divisor groups;
};

KERNEL(quantile, Quantile) {
  eachIndex(p.count, [&](int64 k) {
    int64 lane = p.groups.quotient(k), group = k - lane * p.groups.value, first = lane * p.steps, lo = first, hi = first + p.steps;
    if (p.positions) {
      lo = firstFailing(lo, hi, [&](int64 i) { return p.keys.load<int64>(i) < 2 * group; });
      hi = firstFailing(lo, hi, [&](int64 i) { return p.keys.load<int64>(i) == 2 * group; });
    }
    auto at = [&](int64 i) { return p.src.load<float64>(p.positions ? first + p.positions[i] : i) + 0.0; };
    int64 numbersEnd = firstFailing(lo, hi, [&](int64 i) { return !isNaN(at(i)); });
    float64 result = NAN;
    if (numbersEnd > lo && (numbersEnd == hi || p.skipsNaN)) {
      result = quantileOf(p.q, float64(numbersEnd - lo), [&](int64 rank) { return at(lo + rank); });
    }
    p.dst.store(p.dstFirst + k * p.dstStride, result);
  });
}

struct Regrouping {
  AnyArray sortKeys, keys, skip;  // skip's data may be null
  const int64* positions;
  int64 count;
  Divisor steps;
};

// regroup makes the keys of Quantile, for lanes that have been sorted by their elements.
KERNEL(regroup, Regrouping) {
  eachIndex(p.count, [&](int64 k) {
    int64 position = p.positions[k], isAbsent = p.skip.data ? p.skip.load<int64>(p.steps.quotient(k) * p.steps.value + position) : 0;
    p.sortKeys.store(k, 2 * p.keys.load<int64>(position) + isAbsent);
  });
}

struct Search {
  int64* dst;
  const void *lists, *values;
  int64 count, listLen, isRight;
  Divisor eachList;  // how many values it serves
};

// A thread seeks several values at once, with the same steps and no branch, so their loads overlap.
constexpr int soughtTogether = 4;

// The NaNs of a list are last, and fail every comparison. The list is not empty.
template <class T, bool isRight> DEVICE void search(const Search& p, int64 first) {
  Computed<T> sought[soughtTogether];
  const T *lists[soughtTogether], *bases[soughtTogether];
  UNROLL for (int i = 0; i < soughtTogether; i++) {
    int64 k = lesser(first + i * warpThreads, p.count - 1);
    sought[i] = widen(static_cast<const T*>(p.values)[k]);
    lists[i] = bases[i] = static_cast<const T*>(p.lists) + p.eachList.quotient(k) * p.listLen;
  }
  auto at = [](const T* element) { return widen(loadReadOnly<1>(element).at[0]); };
  auto precedes = [&](const T* element, int i) { return isRight ? at(element) <= sought[i] : at(element) < sought[i]; };
  NO_UNROLL for (int64 left = p.listLen, half; (half = left >> 1) > 0; left -= half) {
    UNROLL for (int i = 0; i < soughtTogether; i++) bases[i] += precedes(bases[i] + half, i) ? half : 0;
  }
  UNROLL for (int i = 0; i < soughtTogether; i++) {
    int64 place = bases[i] - lists[i] + precedes(bases[i], i), k = first + i * warpThreads;
    if (isNaN(sought[i])) place = firstFailing(0, p.listLen, [&](int64 j) { return isRight || !isNaN(at(lists[i] + j)); });
    if (k < p.count) p.dst[k] = place;
  }
}

template <class T> DEVICE void search(const Search& p) {
  constexpr int eachWarp = soughtTogether * warpThreads;
  eachIndex((p.count + eachWarp - 1) / eachWarp * warpThreads, [&](uint64 thread) {
    int64 first = thread / warpThreads * eachWarp + thread % warpThreads;
    if (p.isRight) search<T, true>(p, first);
    else search<T, false>(p, first);
  });
}

#define SEARCH(name, T) KERNEL(name##_##T, Search) { search<T>(p); }
EACH_ELEMENT(SEARCH, search)
