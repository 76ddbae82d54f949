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

  // Two words go together where there are that many, since each access takes a sector. They need not arrive together.
  static constexpr int together = words % 2 ? 1 : 2;

  DEVICE uint64* node(uint32 ofTile, int lane) const {
    return p.chain + firstNode + ((uint64(ofTile) * p.groups + group) * words << p.laneBits) + lane * together;
  }

  // Volatile accesses go past the multiprocessor's own cache.
  static DEVICE void send(uint64* to, const uint64* word) {
    if (together == 1) *static_cast<volatile uint64*>(to) = word[0];
    else asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)), "l"(word[0]), "l"(word[1]));
  }

  static DEVICE void receive(uint64* word, const uint64* from) {
    if (together == 1) word[0] = *static_cast<const volatile uint64*>(from);
    else asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(word[0]), "=l"(word[1]) : "l"(__cvta_generic_to_global(from)));
  }

  DEVICE void publish(int lane, const Span<State>& span) const {
    uint32 parts[words];
    memcpy(parts, &span.state, sizeof parts);
    uint64 marked[words];
    UNROLL for (int i = 0; i < words; i++) marked[i] = uint64(span.restarts ? restarts : continues) << 32 | parts[i];
    UNROLL for (int i = 0; i < words; i += together) send(node(tile, lane) + (i << p.laneBits), marked + i);
  }

  // await returns the node that ends just before a tile. For tile 0 it reads nothing.
  DEVICE Span<State> await(uint32 nextTile, int lane) const {
    uint32 parts[words] = {}, status = nextTile == 0 ? continues : pending;
    const uint64* from = node(nextTile - 1, lane);
    for (;; __nanosleep(pauseNanoseconds)) {
      if (status == pending) {
        status = continues | restarts;
        uint64 marked[words];
        UNROLL for (int i = 0; i < words; i += together) receive(marked + i, from + (i << p.laneBits));
        UNROLL for (int i = 0; i < words; i++) parts[i] = uint32(marked[i]), status &= marked[i] >> 32;
      }
      if (__all_sync(wholeWarp, status != pending)) break;
    }
    Span<State> span = {{}, status == restarts};
    memcpy(&span.state, parts, sizeof parts);
    return span;
  }
};
