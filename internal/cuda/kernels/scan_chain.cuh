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

// The chain's first word counts tickets. Blocks start in any order, so those that
// wait for others are numbered as they start, and then no wait is endless.
DEVICE uint32 takeTicket(const Scan& p) { return atomicAdd(reinterpret_cast<uint32*>(p.chain), 1u); }

// A Chain is used by whole warps, in which the lanes of a tile take turns.
template <class State> struct Chain {
  const Scan& p;
  uint32 group, tile;

  // lookBack returns a span with all before the tile joined to its front. A thread that publishes gives it the tile's.
  template <class Rule> DEVICE Span<State> lookBack(const Rule& rule, int lane, Span<State> span, bool publishes) const {
    const int laneBits = int(p.laneBits), turn = threadIdx.x % warpThreads >> laneBits;
    // The nearest nodes make up this tile's own, which goes out before it waits for the rest.
    int untilOwn = __ffs(~tile) - 1;
    NO_UNROLL for (uint32 unread = tile;;) {
      if (untilOwn == 0 && publishes) publish(lane, {rule.settle(span.state), span.restarts});
      if (unread == 0) break;
      int count = lesser(warpThreads >> laneBits, untilOwn > 0 ? untilOwn : __popc(unread));
      untilOwn = untilOwn > 0 ? untilOwn - count : -1;

      uint32 wanted = 0;
      NO_UNROLL for (int i = 0; i < count; i++, unread &= unread - 1) wanted = i == turn ? unread : wanted;
      Span<State> fetched = await(wanted, lane);
      NO_UNROLL for (int i = 0; i < count; i++) span = join(rule, shuffled(fetched, (i << laneBits) + lane), span);
    }
    return span;
  }

 private:
  // A node is words that each hold 32 bits of the state and a status. Such a word
  // arrives whole, so no fence is needed. The first few words are left to the tickets.
  enum Status : uint32 { pending, continues, restarts };
  static constexpr int words = sizeof(State) / 4, firstNode = 4;
  static constexpr uint32 pauseNanoseconds = 40;

  // Two words go together where there are that many, since each access takes a sector. They need not arrive together.
  static constexpr int together = words % 2 ? 1 : 2;

  // eachAccess gives the first word of each to a tile's node, and its address in global memory.
  template <class F> DEVICE void eachAccess(uint32 ofTile, int lane, F visit) const {
    ofTile = kept(ofTile);  // or the addresses would be found before the loops, and spill
    uint64 address = __cvta_generic_to_global(p.chain + firstNode + ((uint64(ofTile) * p.groups + group) * words << p.laneBits) + lane * together);
    UNROLL for (int i = 0; i < words; i += together, address += together * sizeof(uint64) << p.laneBits) visit(i, address);
  }

  // Volatile accesses go past the multiprocessor's own cache.
  static DEVICE void send(uint64 to, const uint64* word) {
    if (together == 1) asm volatile("st.volatile.global.u64 [%0], %1;" ::"l"(to), "l"(word[0]));
    else asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(word[0]), "l"(word[1]));
  }

  static DEVICE void receive(uint64* word, uint64 from) {
    if (together == 1) asm volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(word[0]) : "l"(from));
    else asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(word[0]), "=l"(word[1]) : "l"(from));
  }

  DEVICE void publish(int lane, const Span<State>& span) const {
    uint32 parts[words];
    memcpy(parts, &span.state, sizeof parts);
    uint64 marked[words];
    UNROLL for (int i = 0; i < words; i++) marked[i] = uint64(span.restarts ? restarts : continues) << 32 | parts[i];
    eachAccess(tile, lane, [&](int i, uint64 to) { send(to, marked + i); });
  }

  // await returns the node that ends just before a tile. For tile 0 it reads nothing.
  DEVICE Span<State> await(uint32 nextTile, int lane) const {
    uint32 parts[words] = {}, status = nextTile == 0 ? continues : pending;
    for (;; __nanosleep(pauseNanoseconds)) {
      if (status == pending) {
        uint64 marked[words], common = ~0ull;
        eachAccess(nextTile - 1, lane, [&](int i, uint64 from) { receive(marked + i, from); });
        UNROLL for (int i = 0; i < words; i++) parts[i] = uint32(marked[i]), common &= marked[i];
        status = common >> 32;
      }
      if (__all_sync(wholeWarp, status != pending)) break;
    }
    Span<State> span = {{}, status == restarts};
    memcpy(&span.state, parts, sizeof parts);
    return span;
  }
};
