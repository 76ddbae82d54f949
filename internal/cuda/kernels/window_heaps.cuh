// A window's numbers in two heaps, whose tops are those on either side of its quantile.
#pragma once

#include "line.cuh"
#include "sort_keys.cuh"
#include "window_words.cuh"

// The upper heap holds negatives, so that both have their largest on top.
enum Half { lowerHalf, upperHalf };

struct alignas(packBytes) HeapEntry {
  float64 key;
  int64 position;
};

// Halves are what a lane keeps beside its entries.
struct alignas(2 * packBytes) Halves {
  int counts[2], nans;
  int first, end;  // of the window
};

// The arrays have their lanes side by side. The upper heap's entries run backward from the end of the room.
struct HeapStore {
  HeapEntry* entries;  // null for other statistics
  int* places;         // for each position, twice its index in a heap, plus its Half
  Halves* halves;
};

struct Heaps {
  const Windows& p;
  int64 lane;
  const HeapStore& store;
  int64 room;
  Halves halves;

  static DEVICE int lowerCount(const Windows& p, int numbers) { return numbers > 0 ? int(QuantilePlace(p.fraction, numbers).rank) + 1 : 0; }
  static DEVICE int64 movesBetween(Bounds from, Bounds to) { return to.first >= from.end ? to.end - to.first : to.first - from.first + to.end - from.end; }

  // placeSorted takes the number of a rank. It needs only the lower count.
  DEVICE void placeSorted(int rank, float64 x, int position) const {
    const int beyond = rank - halves.counts[lowerHalf];
    if (beyond < 0) put(lowerHalf, -1 - beyond, {x, position});
    else put(upperHalf, beyond, {-x, position});
  }

  DEVICE void moveTo(Bounds window) {
    if (window.first >= halves.end) halves = {{0, 0}, 0, int(window.first), int(window.first)};
    NO_UNROLL while (halves.first < window.first) leave(halves.first++);
    NO_UNROLL while (halves.end < window.end) enter(halves.end++);
    NO_UNROLL for (const int wanted = lowerCount(p, numbers()); count(lowerHalf) != wanted;) {
      const int from = count(lowerHalf) < wanted ? upperHalf : lowerHalf;
      const HeapEntry top = at(from, 0);
      remove(from, 0);
      add(1 - from, {-top.key, top.position});
    }
  }

  // Zeros lose their signs, as in a sort.
  DEVICE float64 quantile() const {
    if (halves.nans > 0 || numbers() == 0 || numbers() < p.minCount) return NAN;
    return quantileOf(p.fraction, numbers(), [&](int64 rank) { return (rank < count(lowerHalf) ? at(lowerHalf, 0).key : -at(upperHalf, 0).key) + 0; });
  }

 private:
  // Choices keep the counts in registers, where an index would not.
  DEVICE int count(int half) const { return half ? halves.counts[upperHalf] : halves.counts[lowerHalf]; }
  DEVICE void resize(int half, int change) { halves.counts[lowerHalf] += half ? 0 : change, halves.counts[upperHalf] += half ? change : 0; }
  DEVICE int numbers() const { return count(lowerHalf) + count(upperHalf); }

  DEVICE HeapEntry& at(int half, int i) const { return store.entries[p.index(lane, half ? room - 1 - i : i)]; }
  DEVICE void put(int half, int i, HeapEntry entry) const { at(half, i) = entry, store.places[p.index(lane, entry.position)] = 2 * i + half; }

  DEVICE void enter(int position) {
    const uint64 word = p.x[p.index(lane, position)];
    const float64 x = fromBits<float64>(word);
    if (isNaN(x)) {
      halves.nans += word != vacant;
      return;
    }
    const bool isLow = count(lowerHalf) > 0 && x <= at(lowerHalf, 0).key;
    add(isLow ? lowerHalf : upperHalf, {isLow ? x : -x, position});
  }

  DEVICE void leave(int position) {
    const uint64 word = p.x[p.index(lane, position)];
    if (isNaN(fromBits<float64>(word))) {
      halves.nans -= word != vacant;
      return;
    }
    const int place = store.places[p.index(lane, position)];
    remove(place & 1, place >> 1);
  }

  DEVICE void add(int half, HeapEntry entry) {
    resize(half, 1);
    settle(half, count(half) - 1, entry);
  }

  DEVICE void remove(int half, int i) {
    resize(half, -1);
    if (i < count(half)) settle(half, i, at(half, count(half)));
  }

  // settle fills a hole, which it first moves up or down to where the entry belongs.
  DEVICE void settle(int half, int hole, HeapEntry entry) const {
    NO_UNROLL for (HeapEntry parent; hole > 0 && (parent = at(half, (hole - 1) >> 1)).key < entry.key; hole = (hole - 1) >> 1) put(half, hole, parent);
    NO_UNROLL for (int child; (child = 2 * hole + 1) < count(half); hole = child) {
      child += child + 1 < count(half) && at(half, child + 1).key > at(half, child).key;
      const HeapEntry larger = at(half, child);
      if (larger.key <= entry.key) break;
      put(half, hole, larger);
    }
    put(half, hole, entry);
  }
};
