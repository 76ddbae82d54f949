// The state of a launch while it runs.
#pragma once

#include <unordered_set>

#include "program.h"

namespace standin {

// Counts are the work that kernels have done.
struct Counts {
  int64_t instructions = 0;  // one for each lane of a warp that issues, active or not
  int64_t sectors = 0;       // of 32 bytes, in each warp's request to global memory
  int64_t barriers = 0;      // one for a block
  int64_t fences = 0;        // one for a warp
};

struct Launch {
  const Kernel* kernel;
  int device;
  unsigned blocks, threads;
  std::vector<char> parameter;
  uint64_t seed;
  unsigned resident_blocks;
  bool counting;  // sectors are counted, and a warp's lanes keep together as far as they can
  int skew;       // the sign of the error that approximate instructions make
};

// run_grid runs a launch to its end, in an order that its seed decides, or throws a Fault.
Counts run_grid(const Launch&);

struct Grid {
  const Launch& launch;
  Counts counts = {};
  std::vector<Region> regions = {};                 // those touched so far
  std::unordered_set<uint64_t> cached_sectors = {};  // read through the read-only cache
  uint64_t signals = 1;                             // volatile and atomic writes, which may end a wait
};

// Users are the threads that have touched a grain of shared memory since the last barrier.
struct Users {
  static constexpr uint16_t kNobody = 0, kSeveral = 0xffff;  // otherwise 1 + the thread
  uint16_t writer, reader;
};

struct Block {
  unsigned index;
  std::vector<char> shared;
  std::vector<Users> users;
  std::vector<Warp> warps;
  unsigned threads_left, threads_at_barrier;
};

// A Path is lanes that are at the same instruction.
struct Path {
  enum State { kReady, kAtBarrier, kAtCollective, kAsleep };
  uint32_t next;
  Lanes lanes;
  State state;
};

struct Warp {
  Grid* grid;
  Block* block;
  unsigned first_thread;
  Row* banks[2];
  std::vector<Row> registers;
  std::vector<char> local;
  std::vector<Path> paths;
  Lanes alive;
  uint64_t signals_at_sleep[kWarpSize];
  bool scheduled;

  Row& operator[](Operand operand) { return banks[operand.bank][operand.index]; }

  Lanes where(Operand predicate) {
    const Row& row = (*this)[predicate];
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < kWarpSize; lane++) lanes |= (row.lane[lane] & 1) << lane;
    return Lanes(lanes);
  }

  [[noreturn]] void fault(const Instruction& in, int lane, CUresult result, const std::string& cause) const {
    throw Fault{result, "block " + std::to_string(block->index) + ", thread " + std::to_string(first_thread + lane) + ", line " +
                            std::to_string(in.line) + ": " + cause};
  }
};

}  // namespace standin
