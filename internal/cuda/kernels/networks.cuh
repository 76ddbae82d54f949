// Batcher's odd-even networks, for lists of any length in registers. The compiler drops the comparisons that no used result needs.
#pragma once

// A List has no NaN, or else its order is junk.
template <class T, int n> struct List {
  T at[n > 0 ? n : 1];

  template <int first, int count, int apart = 1> DEVICE List<T, count> part() const {
    List<T, count> some;
    UNROLL for (int i = 0; i < count; i++) some.at[i] = at[first + i * apart];
    return some;
  }
};

template <class T, int m, int n> DEVICE List<T, m + n> merged(const List<T, m>& a, const List<T, n>& b) {
  if constexpr (m == 0) {
    return b;
  } else if constexpr (n == 0) {
    return a;
  } else if constexpr (m + n == 2) {
    return {{fmin(a.at[0], b.at[0]), fmax(a.at[0], b.at[0])}};
  } else {
    constexpr int oddCount = m / 2 + n / 2, evenCount = m + n - oddCount;
    const auto evens = merged(a.template part<0, (m + 1) / 2, 2>(), b.template part<0, (n + 1) / 2, 2>());
    const auto odds = merged(a.template part<1, m / 2, 2>(), b.template part<1, n / 2, 2>());
    List<T, m + n> all;
    all.at[0] = evens.at[0], all.at[m + n - 1] = oddCount == evenCount ? odds.at[oddCount - 1] : evens.at[evenCount - 1];
    UNROLL for (int i = 0; i < oddCount && i + 1 < evenCount; i++) all.at[2 * i + 1] = fmin(odds.at[i], evens.at[i + 1]), all.at[2 * i + 2] = fmax(odds.at[i], evens.at[i + 1]);
    return all;
  }
}

template <class T, int n> DEVICE List<T, n> sorted(const List<T, n>& list) {
  if constexpr (n < 2) return list;
  else return merged(sorted(list.template part<0, n / 2>()), sorted(list.template part<n / 2, n - n / 2>()));
}
