// Filling gaps with lines, once scans have found the ends of each.
#include "prelude.cuh"

#include "line.cuh"
#include "memory.cuh"

// The arrays are row-major, and an element's number is its offset.
struct Interpolation {
  void* dst;
  const void* src;
  // The number of the nearest present element, or -1: before this one in its
  // segment, and from this one on in the lane.
  const int64 *before, *after;
  const int64* times;  // null for positions
  int64 timeStride;
  int64 elements, limit;
  Divisor inner, steps;  // the elements of a step, and the steps of a lane

  DEVICE int64 position(int64 k) const {
    int64 step = inner.quotient(k);
    return step - steps.quotient(step) * steps.value;
  }

  // distance subtracts as integers, so that large times lose no digits.
  DEVICE float64 distance(int64 a, int64 b) const {
    int64 low = lesser(a, b), high = greater(a, b);
    return float64(times ? uint64(times[high * timeStride]) - uint64(times[low * timeStride]) : high - low);
  }
};

namespace {

template <class T> DEVICE T interpolated(const Interpolation& p, int64 k) {
  auto src = static_cast<const T*>(p.src);
  int64 last = p.after[k];
  if (last == k) return src[k];
  // A restart before the gap ends would have changed what lies before its end.
  int64 first = p.before[k];
  if (first < 0 || last < 0 || p.before[last] != first) return convert<T>(NAN);
  int64 from = p.position(first), to = p.position(last);
  if (abs(to - from) - 1 > p.limit) return convert<T>(NAN);
  float64 span = p.distance(from, to);
  return span == 0 ? src[first] : convert<T>(between(widen(src[first]), widen(src[last]), p.distance(from, p.position(k)) / span));
}

}  // namespace

#define INTERPOLATE(name, T)                                                                                            \
  KERNEL(name##_##T, Interpolation) {                                                                                   \
    for (int64 k = gridThread(); k < p.elements; k += gridThreads()) static_cast<T*>(p.dst)[k] = interpolated<T>(p, k); \
  }

EACH_FLOAT(INTERPOLATE, interpolate)
