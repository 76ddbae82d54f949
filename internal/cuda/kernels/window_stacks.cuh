// A window as two stacks: a suffix of the one with which a feed opened, which is the front, and a prefix of what has come since.
#pragma once

#include "window_words.cuh"

// Rows hold values for every lane, as a row for each of their words, so that neighbouring threads fill their sectors.
struct Rows {
  uint64* words;

  template <class T> DEVICE T get(const Windows& p, int64 lane, int64 i) const {
    Pack<uint64, sizeof(T) / 8> parts;
    UNROLL for (int k = 0; k < sizeof(T) / 8; k++) parts.at[k] = words[p.index(lane, i * (sizeof(T) / 8) + k)];
    T value;
    memcpy(&value, &parts, sizeof value);
    return value;
  }

  template <class T> DEVICE void set(const Windows& p, int64 lane, int64 i, const T& value) const {
    Pack<uint64, sizeof(T) / 8> parts;
    memcpy(&parts, &value, sizeof value);
    UNROLL for (int k = 0; k < sizeof(T) / 8; k++) words[p.index(lane, i * (sizeof(T) / 8) + k)] = parts.at[k];
  }
};

// The front is cut into chunks, so that no thread walks all of it.
struct StackStore {
  Rows suffixes;  // for each position of the front, up to the end of its chunk
  Rows beyond;    // for each chunk, the later ones
  Rows prefixes;  // one
  int64 chunkBits, chunks;
};

template <class Summary> struct Stacks {
  struct Prefix {
    Summary total;
    int64 first, end;
  };

  const Windows& p;
  int64 lane;
  const StackStore& store;

  // sumUpChunk goes back through what the front has of one.
  DEVICE void sumUpChunk(int64 chunk) const {
    const Bounds front(p, lane, p.inherited - 1);
    Summary total = Summary::none(p);
    NO_UNROLL for (int64 i = lesser(front.end, (chunk + 1) << store.chunkBits) - 1; i >= greater(front.first, chunk << store.chunkBits); i--) {
      store.suffixes.set(p, lane, i, total = element(i).plus(total));
    }
    store.beyond.set(p, lane, chunk, total);
  }

  // joinChunks replaces the total of each by that of the later ones, and starts the prefix.
  DEVICE void joinChunks() const {
    Summary later = Summary::none(p);
    const int64 end = Bounds(p, lane, p.inherited - 1).end;
    keep({later, end, end});
    NO_UNROLL for (int64 chunk = store.chunks - 1; chunk >= 0; chunk--) {
      const Summary own = at(store.beyond, chunk);
      store.beyond.set(p, lane, chunk, later), later = own.plus(later);
    }
  }

  DEVICE Prefix prefix() const { return store.prefixes.get<Prefix>(p, lane, 0); }
  DEVICE void keep(const Prefix& own) const { store.prefixes.set(p, lane, 0, own); }

  // moveTo returns the summary of a window, which starts past the front only if its segment does.
  DEVICE Summary moveTo(Prefix& own, Bounds window) const {
    Summary& total = own.total;
    if (window.first > own.first) own = {Summary::none(p), window.first, window.first};
    NO_UNROLL while (own.end < window.end) total = total.plus(element(own.end++));
    if (window.first == own.first) return total;
    const Summary suffix = at(store.suffixes, window.first);
    return (store.chunks > 1 ? suffix.plus(at(store.beyond, window.first >> store.chunkBits)) : suffix).plus(total);
  }

 private:
  DEVICE Summary at(Rows rows, int64 i) const { return rows.get<Summary>(p, lane, i); }

  DEVICE Summary element(int64 i) const {
    const Reading reading(p, p.index(lane, i));
    return Summary::ofWords(p, reading.x, reading.y);
  }
};
