// PTX in the form in which it is executed. An instruction works on a whole warp.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "runtime.h"

namespace standin {

constexpr int kWarpSize = 32;

// Lanes has a bit for each thread of a warp.
using Lanes = uint32_t;
constexpr Lanes kAllLanes = ~Lanes(0);

template <class F>
inline void each_lane(Lanes lanes, F visit) {
  for (; lanes; lanes &= lanes - 1) visit(__builtin_ctz(lanes));
}

// A Row is a register or a constant, in each thread of a warp. Whatever its
// type, it is written as 64 bits, and read as the low ones.
struct alignas(64) Row {
  uint64_t lane[kWarpSize];
};

// The registers that every kernel has.
enum Special : uint32_t { kThreadIndex, kBlockIndex, kGridSize, kCarryFlag, kSpecials };

struct Operand {
  enum Bank : uint32_t { kRegister, kConstant };
  Bank bank;
  uint32_t index;
};

struct Instruction;
struct Warp;
using Execute = void (*)(const Instruction&, Warp&, Lanes active);

// Flow is what an instruction asks of the scheduler.
enum class Flow : uint8_t {
  kOn,
  kBranch,
  kExit,
  kBarrier,     // waits for the block
  kCollective,  // waits for the lanes that its last operand names
  kSleep,
};

struct Instruction {
  Execute execute = nullptr;
  Flow flow = Flow::kOn;
  bool guarded = false, guard_negated = false;
  uint8_t results = 0, operands = 0;  // the results are the first operands
  int variant = 0;                    // each kind of instruction says what this is
  Execute to_nearest = nullptr;       // what a directed rounding wraps
  int64_t offset = 0;                 // of an address, or the target of a branch
  int64_t rank = 0;                   // of two paths in a warp, that at the lower runs first
  Operand guard = {}, operand[8] = {};
  int line = 0;
};

struct Kernel {
  std::string name;
  std::vector<Instruction> code;
  std::vector<Row> constants;
  uint32_t registers = kSpecials;
  unsigned max_threads = kMaxThreads;
  size_t parameter_bytes = 0, shared_bytes = 0, local_bytes = 0;
  size_t shared_grain = 16;  // its narrowest access to shared memory
  Region tables;             // the module's variables
};

struct Program {
  std::map<std::string, Kernel, std::less<>> kernels;
  std::vector<char> tables;
};

// parse fills program, or throws a Fault.
void parse(std::string_view ptx, Program& program);

// decode gives the meaning of a mnemonic to an instruction that has its
// operands, and reports whether there is one. The rest each know one kind.
bool decode(const std::string& mnemonic, Instruction&, Kernel&);
bool decode_integer(const std::string& mnemonic, Instruction&);
bool decode_float(const std::string& mnemonic, Instruction&);
bool decode_access(const std::string& mnemonic, Instruction&, Kernel&);
bool decode_control(const std::string& mnemonic, Instruction&);

// share_registers renumbers the registers so that short-lived ones use the same rows.
void share_registers(Kernel&);

void rank_instructions(Kernel&);

}  // namespace standin
