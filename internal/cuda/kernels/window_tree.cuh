// A tree has a summary of every aligned 4, 16, 64... leaves of each lane, a few of which make up any range.
#pragma once

#include "window_series.cuh"

constexpr int fanInBits = 2, fanIn = 1 << fanInBits;

// A Node crosses the bus in packs.
template <class Summary> struct alignas(packBytes) Node { Summary summary; };

// A Level is the nodes of one height, after those of the lower ones. Level 0 is the leaves.
template <class Summary> struct Level {
  const Windows& p;
  const void* leaves = p.x;
  int64 leafCount = p.positions;
  int height = 0;
  int64 start = 0;

  DEVICE int64 count() const { return leafCount >> fanInBits * height; }
  DEVICE void rise() { start += height > 0 ? p.lanes * count() : 0, height++; }
  DEVICE Summary& node(int64 lane, int64 i) const { return static_cast<Node<Summary>*>(p.tree)[start + p.index(lane, i, count())].summary; }

  DEVICE Summary read(int64 lane, int64 i) const { return height > 0 ? node(lane, i) : static_cast<const Summary*>(leaves)[p.index(lane, i, leafCount)]; }
};

// build takes the leaves, and makes the nodes of one level.
template <class Summary> DEVICE void build(Level<Summary> below) {
  TRAIT(stateBytes, int(sizeof(Node<Summary>)));
  const Windows& p = below.p;
  NO_UNROLL while (below.height < p.level - 1) below.rise();
  auto level = below;
  level.rise();
  p.each(0, level.count(), [&](int64 lane, int64 i) {
    Summary s = below.read(lane, fanIn * i);
    NO_UNROLL for (int j = 1; j < fanIn; j++) s = s.plus(below.read(lane, fanIn * i + j));
    level.node(lane, i) = s;
  });
}

template <class Summary> DEVICE Summary foldRange(Level<Summary> level, int64 lane, int64 first, int64 end) {
  const Windows& p = level.p;
  Summary left = Summary::none(p), right = left;
  NO_UNROLL for (; first < end; first >>= fanInBits, end >>= fanInBits, level.rise()) {
    NO_UNROLL while (first < end && ((first & (fanIn - 1)) || level.height == p.level)) left = left.plus(level.read(lane, first++));
    NO_UNROLL while (first < end && (end & (fanIn - 1))) right = level.read(lane, --end).plus(right);
  }
  return left.plus(right);
}
