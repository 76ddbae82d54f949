// The tiles of a scan, and their way into and out of shared memory.
//
// A tile is some lanes by some steps of the axis. Each of its lanes is cut into
// runs of consecutive steps, and a run belongs to a thread. The tile is moved
// in the order of storage, whichever that is, so every access is coalesced.
#pragma once

#include "elements.cuh"
#include "memory.cuh"

enum ScanOperand { scanSrc, scanDst, scanIndex, scanSkip, scanRestart, scanFrom };

// A Port is an operand of a scan.
struct Port {
  void* data;    // null if there is none
  int64 step;    // the stride of the axis
  int64 across;  // whether lanes lie closer together than steps
  int64 packed;  // whether, that way, it is made of aligned packs
};

// An Extent is a length within a tile, which small numbers are divided by.
struct Extent {
  int64 value;
  uint64 magic;

  DEVICE int len() const { return int(value); }
  DEVICE int quotient(int n) const { return int(__umulhi(2 * n, uint32(magic))); }
};

struct Scan {
  Port port[maxOperands];
  int64 reverse, exclusive, skipNaN;
  int64 hasInitial;
  uint64 initial;  // stands for scanFrom's elements

  int64 lanes, steps;
  Extent tileLanes, tileSteps, runs, runSteps;
  int64 across;  // whether neighbouring threads take neighbouring lanes
  int64 groups;  // of tileLanes lanes
  int64 tiles;   // in a group

  // Both null if a block walks through all the tiles of a group.
  uint32* progress;  // zeros: the next ticket, then a status for each tile
  uint64* published;

  Nest nest;  // over the lanes

  // How far apart the threads of neighbouring lanes, and of neighbouring runs, are.
  DEVICE int lanePitch() const { return across ? 1 : runs.len(); }
  DEVICE int runPitch() const { return across ? tileLanes.len() : 1; }
};

// A Tile is the part of one that lies within the array.
struct Tile {
  int64 first;  // step
  int lanes, steps;
};

// A Stage holds a tile of one operand.
template <class T, int runLimit> struct Stage {
  // An odd number of banks or bank pairs, so that threads in step do not collide.
  static constexpr int pitch = runLimit + (sizeof(T) == 2 ? 2 : 1);

  T slots[blockThreads * pitch];
  int64 origin[blockThreads];  // of each lane

  DEVICE T* run() { return slots + threadIdx.x * pitch; }

  DEVICE void load(const Scan& p, const Port& port, const Tile& tile) {
    if (isPacked(port, tile)) loadPacks<packWidth<T>>(p, port, tile);
    else loadPacks<1>(p, port, tile);
  }

  DEVICE void store(const Scan& p, const Port& port, const Tile& tile) {
    if (isPacked(port, tile)) storePacks<packWidth<T>>(p, port, tile);
    else storePacks<1>(p, port, tile);
  }

 private:
  struct Cell {
    int64 offset;
    int slot;  // negative outside the array
  };

  static DEVICE bool isPacked(const Port& port, const Tile& tile) {
    return port.packed && (port.across || tile.steps % packWidth<T> == 0);
  }

  // hop returns how many slots apart neighbours in storage are.
  static DEVICE int hop(const Scan& p, const Port& port) { return port.across ? p.lanePitch() * pitch : 1; }

  // cell returns element k, in the order of storage, of a whole tile.
  DEVICE Cell cell(const Scan& p, const Port& port, const Tile& tile, int k) const {
    Extent inner = port.across ? p.tileLanes : p.tileSteps;
    int major = inner.quotient(k), minor = k - major * inner.len();
    int lane = port.across ? minor : major, step = port.across ? major : minor;
    if (lane >= tile.lanes || step >= tile.steps) return {0, -1};
    int run = p.runSteps.quotient(step);
    return {origin[lane] + (tile.first + step) * port.step,
            (lane * p.lanePitch() + run * p.runPitch()) * pitch + step - run * p.runSteps.len()};
  }

  template <int width> DEVICE void loadPacks(const Scan& p, const Port& port, const Tile& tile) {
    // A thread has a batch of loads in flight. With more, registers spill.
    constexpr int most = sizeof(T) * width <= 4 ? 8 : 4;
    constexpr int batch = runLimit / width < most ? runLimit / width : most, sweep = blockThreads * width;
    NO_UNROLL for (int k = threadIdx.x * width; k < p.tileLanes.len() * p.tileSteps.len(); k += batch * sweep) {
      Cell cells[batch];
      Pack<T, width> packs[batch] = {};
      UNROLL for (int i = 0; i < batch; i++) {
        cells[i] = cell(p, port, tile, k + i * sweep);
        if (cells[i].slot >= 0) packs[i] = loadAligned<width>(static_cast<const T*>(port.data) + cells[i].offset);
      }
      UNROLL for (int i = 0; i < batch; i++) {
        if (cells[i].slot < 0) continue;
        UNROLL for (int j = 0; j < width; j++) slots[cells[i].slot + j * hop(p, port)] = packs[i].at[j];
      }
    }
  }

  template <int width> DEVICE void storePacks(const Scan& p, const Port& port, const Tile& tile) {
    NO_UNROLL for (int k = threadIdx.x * width; k < p.tileLanes.len() * p.tileSteps.len(); k += blockThreads * width) {
      Cell c = cell(p, port, tile, k);
      if (c.slot < 0) continue;
      Pack<T, width> pack;
      UNROLL for (int j = 0; j < width; j++) pack.at[j] = slots[c.slot + j * hop(p, port)];
      storeAligned(static_cast<T*>(port.data) + c.offset, pack);
    }
  }
};

// A Seat is a thread's place in its block's tiles.
struct Seat {
  int lane;
  int run;   // in the order of storage
  int turn;  // in the order of travel
  bool taken;

  DEVICE Seat(const Scan& p, int lanes) {
    Extent inner = p.across ? p.tileLanes : p.runs;
    int major = inner.quotient(threadIdx.x), minor = threadIdx.x - major * inner.len();
    lane = p.across ? minor : major;
    run = p.across ? major : minor;
    turn = p.reverse ? p.runs.len() - 1 - run : run;
    taken = lane < lanes && run < p.runs.len();
  }

  DEVICE bool leads() const { return taken && turn == 0; }
};
