// What comes before a tile, when other blocks have the earlier ones.
//
// It is a single pass in which a block looks back (Merrill and Garland, 2016),
// but through a Fenwick tree, whose shape does not depend on timing. Tile k
// publishes the span of as many tiles, ending with its own, as the lowest set
// bit of k+1 says, and reads one such node for each set bit of k:
//
//   tile   0  1  2  3  4  5  6
//   node   -  .  -  .  -  .  -
//          ----     .  ----
//          ----------            tile 6 reads the nodes of tiles 5 and 3
#pragma once

#include "scan_runs.cuh"

template <class T> struct Ends {
  T before, after;
};

// The chain's first word counts tickets. Blocks start in any order, so those that
// wait for others are numbered as they start, and then no wait is endless.
DEVICE uint32 takeTicket(const Scan& p) { return atomicAdd(reinterpret_cast<uint32*>(p.chain), 1u); }

// A Chain is used by one warp, in which the lanes of a tile take turns.
template <class State> struct Chain {
  const Scan& p;
  uint32 group, tile;

  // lookBack takes the span of the tile, and returns those from the lane's start to either side of it.
  template <class Rule> DEVICE Ends<Span<State>> lookBack(const Rule& rule, int lane, Span<State> through) const {
    const int laneBits = int(p.laneBits), turn = threadIdx.x >> laneBits;
    Span<State> before = {rule.identity(), false};
    // The nearest nodes make up this tile's own, which goes out before it waits for the rest.
    int untilOwn = __ffs(~tile) - 1;
    NO_UNROLL for (uint32 unread = tile;;) {
      if (untilOwn == 0 && turn == 0) publish(lane, {rule.settle(through.state), through.restarts});
      if (unread == 0) break;
      int count = lesser(warpThreads >> laneBits, untilOwn > 0 ? untilOwn : __popc(unread));
      untilOwn = untilOwn > 0 ? untilOwn - count : -1;

      uint32 wanted = 0;
      NO_UNROLL for (int i = 0; i < count; i++, unread &= unread - 1) wanted = i == turn ? unread : wanted;
      Span<State> fetched = await(wanted, lane);
      NO_UNROLL for (int i = 0; i < count; i++) {
        Span<State> node = shuffled(fetched, (i << laneBits) + lane);
        before = join(rule, node, before), through = join(rule, node, through);
      }
    }
    return {before, through};
  }

 private:
  // A node is words that each hold 32 bits of the state and a status. Such a word
  // arrives whole, so no fence is needed. The first few words are left to the tickets.
  enum Status : uint32 { pending, continues, restarts };
  static constexpr int words = sizeof(State) / 4, firstNode = 4;
  static constexpr uint32 pauseNanoseconds = 40;

  // Volatile accesses go past the multiprocessor's own cache.
  DEVICE volatile uint64* node(uint32 ofTile, int lane) const {
    return p.chain + firstNode + ((uint64(ofTile) * p.groups + group) * words << p.laneBits) + lane;
  }

  DEVICE void publish(int lane, const Span<State>& span) const {
    uint32 parts[words];
    memcpy(parts, &span.state, sizeof parts);
    UNROLL for (int i = 0; i < words; i++) node(tile, lane)[i << p.laneBits] = uint64(span.restarts ? restarts : continues) << 32 | parts[i];
  }

  // await returns the node that ends just before a tile. For tile 0 it reads nothing.
  DEVICE Span<State> await(uint32 nextTile, int lane) const {
    uint32 parts[words] = {}, status = nextTile == 0 ? continues : pending;
    const volatile uint64* from = node(nextTile - 1, lane);
    for (;; __nanosleep(pauseNanoseconds)) {
      if (status == pending) {
        status = continues | restarts;
        UNROLL for (int i = 0; i < words; i++) {
          uint64 word = from[i << p.laneBits];
          parts[i] = uint32(word), status &= word >> 32;
        }
      }
      if (__all_sync(wholeWarp, status != pending)) break;
    }
    Span<State> span = {{}, status == restarts};
    memcpy(&span.state, parts, sizeof parts);
    return span;
  }
};
