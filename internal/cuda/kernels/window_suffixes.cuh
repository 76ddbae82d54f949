// The suffixes of a tile in shared memory, where any thread finds the one at which its window starts.
#pragma once

#include "slide_tile.cuh"
#include "window_blocks.cuh"
#include "window_summaries.cuh"

// There is room for four words of each input, and so for a mean only without its reduced sum.
template <class Summary> DEVICE Summary narrowed(const Summary& s) { return s; }
DEVICE OfFloats<BareMean> narrowed(const OfFloats<Mean>& s) { return {s.count, s.summary.bare}; }
template <class Summary> using Narrowed = decltype(narrowed(Summary{}));

// Suffixes lie in planes of 16 bytes, by step and then by thread, so that threads do not collide. A lane's runs form a ring.
template <class Summary> struct Suffixes {
  using Word = typename Summary::Word;
  static constexpr int runSteps = Stage<Summary>::runSteps, slots = runSteps * blockThreads;
  static constexpr int words = sizeof(Summary) / sizeof(Word), planes = (words + 1) / 2;

  struct alignas(packBytes) Piece { Word words[2]; };
  static constexpr int planeBytes = (slots + 1) * sizeof(Piece), stepBytes = blockThreads * sizeof(Piece);  // the last slot has nothing
  struct Shared { Piece pieces[planes][slots + 1]; };

  int lane, nothing;  // addresses
  uint32 ring, runBytes;

  DEVICE Suffixes(Shared& shared, const Tile<Summary>& tile) {
    const int first = sharedAddress(&shared);
    lane = kept(int(first + (threadIdx.x - tile.run * tile.pitch) * sizeof(Piece))), nothing = first + slots * sizeof(Piece);
    ring = kept(int((tile.runs() - 1) * runSteps | noSuffix)), runBytes = kept(int(tile.pitch * sizeof(Piece) / runSteps));
  }

  // noSuffix takes an address past all the slots.
  DEVICE int addressOf(uint32 start) const { return lesser<int>(nothing, kept(start % runSteps) * stepBytes + lane + (start & ring) * runBytes); }

  DEVICE void set(int address, const Summary& suffix) const {
    Piece pieces[planes] = {};
    memcpy(pieces, &suffix, sizeof suffix);
    UNROLL for (int i = 0; i < planes; i++) piece(address, i) = pieces[i];
  }

  DEVICE Summary at(int address) const {
    Piece pieces[planes];
    UNROLL for (int i = 0; i < planes; i++) pieces[i] = piece(address, i);
    Summary suffix;
    memcpy(&suffix, pieces, sizeof suffix);
    return suffix;
  }

 private:
  DEVICE Piece& piece(int address, int plane) const { return sharedAt<Piece>(address + plane * planeBytes); }
};
