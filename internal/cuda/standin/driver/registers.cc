// PTX names thousands of registers, most of which live within one basic block.
// Those share rows, which keeps a warp in the host's cache.
#include "program.h"

namespace standin {
namespace {

struct Life {
  int64_t basic_block = -1;
  size_t last_use = 0;
  bool is_brief = false;  // written before it is read, and all in one basic block
  int64_t row = -1;
};

// each_register visits the reads before the writes.
template <class F>
void each_register(Instruction& in, F visit) {
  if (in.guarded) visit(in.guard, false);
  for (int i = in.operands - 1; i >= 0; i--) {
    if (in.operand[i].bank == Operand::kRegister && in.operand[i].index >= kSpecials) visit(in.operand[i], i < in.results && !in.guarded);
  }
}

std::vector<Life> lives_in(Kernel& kernel) {
  std::vector<bool> is_target(kernel.code.size());
  for (const Instruction& in : kernel.code) {
    if (in.flow == Flow::kBranch) is_target[in.offset] = true;
  }
  // A branch out of a block does not end it, since nothing else leads to what follows.
  std::vector<Life> lives(kernel.registers);
  int64_t basic_block = 0;
  for (size_t at = 0; at < kernel.code.size(); at++) {
    basic_block += is_target[at];
    each_register(kernel.code[at], [&](Operand operand, bool is_written) {
      Life& life = lives[operand.index];
      life.is_brief = life.basic_block < 0 ? is_written : life.is_brief && life.basic_block == basic_block;
      life.basic_block = basic_block, life.last_use = at;
    });
  }
  return lives;
}

}  // namespace

void share_registers(Kernel& kernel) {
  std::vector<Life> lives = lives_in(kernel);
  std::vector<uint32_t> vacant, ending;
  kernel.registers = kSpecials;
  for (size_t at = 0; at < kernel.code.size(); at++) {
    each_register(kernel.code[at], [&](Operand& operand, bool) {
      Life& life = lives[operand.index];
      if (life.row < 0 && life.is_brief && !vacant.empty()) life.row = vacant.back(), vacant.pop_back();
      if (life.row < 0) life.row = kernel.registers++;
      if (life.is_brief && life.last_use == at) life.is_brief = false, ending.push_back(life.row);
      operand.index = life.row;
    });
    vacant.insert(vacant.end(), ending.begin(), ending.end());
    ending.clear();
  }
}

}  // namespace standin
