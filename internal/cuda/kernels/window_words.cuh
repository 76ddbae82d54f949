// Elements of any type as 8-byte words: a float64 or an int64. So one kernel serves every type.
#pragma once

#include "window_series.cuh"

// Bit stands for the elements of a mask.
struct Bit {};

// withType calls f with a null pointer to the type of a kind, which is known to be a float's or not.
template <bool isFloat, class F> DEVICE void withType(int64 kind, F f) {
  if (kind == kindFloat64 || kind == kindInt64) return f(static_cast<uint64*>(nullptr));
  if constexpr (isFloat) {
    if (kind == kindFloat32) f(static_cast<float32*>(nullptr));
    else if (kind == kindFloat16) f(static_cast<float16*>(nullptr));
    else f(static_cast<bfloat16*>(nullptr));
  } else {
    if (kind == kindInt32) f(static_cast<int32*>(nullptr));
    else f(static_cast<Bit*>(nullptr));
  }
}

template <class T> DEVICE T elementAt(T*, const void* data, int64 i) { return static_cast<const T*>(data)[i]; }
DEVICE uint64 elementAt(Bit*, const void* data, int64 i) { return static_cast<const uint64*>(data)[i >> 6] >> (i & 63) & 1; }

template <class T> DEVICE uint64 wordOf(T x) {
  if constexpr (isSame<T, uint64> || isSame<T, int32>) return int64(x);
  else return toBits<float64>(widen(x));
}

// No result is a mask.
template <class T> DEVICE void setWord(T*, void* data, int64 i, uint64 word) {
  if constexpr (isSame<T, uint64> || isSame<T, int32>) static_cast<T*>(data)[i] = T(word);
  else if constexpr (!isSame<T, Bit>) static_cast<T*>(data)[i] = convert<T>(fromBits<float64>(word));
}

DEVICE bool isMarked(const WindowPort& port, int64 i) { return port.data && elementAt(static_cast<Bit*>(nullptr), port.data, i); }

// A Reading is the inputs at one position of a piece. A float that is absent is vacant, and any other NaN is not.
struct Reading {
  uint64 x, y = 0;

  // of reads the copy if there is one. At is where the position lies in the operands.
  static DEVICE Reading of(const Windows& p, int64 lane, int64 own, const int64 (&at)[windowOperands]) { return p.x ? Reading(p, p.index(lane, own)) : Reading(p, at); }

  DEVICE Reading(const Windows& p, int64 inCopy) : x(p.x[inCopy]), y(p.y ? p.y[inCopy] : 0) {}

  DEVICE Reading(const Windows& p, const int64 (&at)[windowOperands]) {
    auto read = [&](auto type) {
      x = wordOf(elementAt(type, p.port[windowX].data, at[windowX]));
      if (p.port[windowY].data) y = wordOf(elementAt(type, p.port[windowY].data, at[windowY]));
    };
    bool isFloat = p.srcKind < kindInt32;
    if (isFloat) withType<true>(p.srcKind, read);
    else withType<false>(p.srcKind, read);
    bool hasNaN = isFloat && (isNaN(fromBits<float64>(x)) || isNaN(fromBits<float64>(y)));
    bool isAbsent = isMarked(p.port[windowSkip], at[windowSkip]) || (hasNaN && p.skipNaN);
    x = isAbsent ? (isFloat ? vacant : p.nothing) : hasNaN ? toBits(float64(NAN)) : x;
  }
};

// isGap reports whether the float at a new position is absent.
DEVICE bool isGap(const Windows& p, int64 lane, int64 own, const int64 (&at)[windowOperands]) { return Reading::of(p, lane, own, at).x == vacant; }

// setOutput writes the result at a new position.
template <bool isFloat = true> DEVICE void setOutput(const Windows& p, int64 lane, int64 own, uint64 word) {
  if (isFloat && p.keepsGaps) {
    int64 inputs[windowOperands];
    p.locate(inputs, lane, own);
    if (isGap(p, lane, own, inputs)) word = toBits(float64(NAN));
  }
  int64 at[1];
  p.locate(at, lane, own);
  withType<isFloat>(p.dstKind, [&](auto type) { setWord(type, p.port[windowDst].data, at[windowDst], word); });
}
