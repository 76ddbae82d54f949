// The instructions that steer threads, or that several execute together.
#include "lanewise.h"

namespace standin {
namespace {

enum Shuffle { kUp, kDown, kButterfly, kIndexed };

// The sources are the value, the distance or lane, the bounds and the members.
template <Shuffle mode>
void shuffle(const Instruction& in, Warp& warp, Lanes active) {
  const Operand* source = in.operand + in.results;
  const Row values = warp[source[0]];
  each_lane(active, [&](int lane) {
    int step = warp[source[1]].lane[lane] & 31, bounds = warp[source[2]].lane[lane], segment = bounds >> 8 & 31;
    int limit = (lane & segment) | (bounds & 31 & ~segment);
    int from = mode == kUp ? lane - step : mode == kDown ? lane + step : mode == kButterfly ? lane ^ step : (lane & segment) | (step & ~segment);
    bool in_range = mode == kUp ? from >= limit : from <= limit;
    if (!in_range) from = lane;
    warp[in.operand[0]].lane[lane] = active >> from & 1 ? values.lane[from] : kJunk * 0x01010101u;
    if (in.results == 2) warp[in.operand[1]].lane[lane] = in_range;
  });
}

enum Vote { kBallot, kAny, kAll };

template <Vote mode>
void vote(const Instruction& in, Warp& warp, Lanes active) {
  Lanes ayes = warp.where(in.operand[1]) & active;
  each_lane(active, [&](int lane) { warp[in.operand[0]].lane[lane] = mode == kBallot ? ayes : mode == kAny ? ayes != 0 : ayes == active; });
}

// Memory here is sequentially consistent, so a fence has only to be counted.
void fence(const Instruction&, Warp& warp, Lanes) { warp.grid->counts.fences++; }

void trap(const Instruction& in, Warp& warp, Lanes active) { warp.fault(in, __builtin_ctz(active), CUDA_ERROR_LAUNCH_FAILED, "trap"); }

}  // namespace

bool decode_control(const std::string& mnemonic, Instruction& in) {
  struct Form {
    Flow flow;
    Execute execute;
    int sources;
  };
  static const std::map<std::string, Form> forms = {
      {"bar.sync", {Flow::kBarrier, nullptr, 1}},
      {"nanosleep.u32", {Flow::kSleep, nullptr, 1}},
      {"membar.gl", {Flow::kOn, fence, 0}},
      {"trap", {Flow::kOn, trap, 0}},
      {"shfl.sync.up.b32", {Flow::kCollective, shuffle<kUp>, 4}},
      {"shfl.sync.down.b32", {Flow::kCollective, shuffle<kDown>, 4}},
      {"shfl.sync.bfly.b32", {Flow::kCollective, shuffle<kButterfly>, 4}},
      {"shfl.sync.idx.b32", {Flow::kCollective, shuffle<kIndexed>, 4}},
      {"vote.sync.ballot.b32", {Flow::kCollective, vote<kBallot>, 2}},
      {"vote.sync.any.pred", {Flow::kCollective, vote<kAny>, 2}},
      {"vote.sync.all.pred", {Flow::kCollective, vote<kAll>, 2}},
  };
  auto found = forms.find(mnemonic);
  if (found == forms.end()) return false;
  const Form& form = found->second;
  in.flow = form.flow, in.execute = form.execute;
  if (in.operands == form.sources && form.flow != Flow::kCollective) in.results = 0;
  return in.operands == in.results + form.sources;
}

bool decode(const std::string& mnemonic, Instruction& in, Kernel& kernel) {
  return decode_integer(mnemonic, in) || decode_float(mnemonic, in) || decode_control(mnemonic, in) || decode_access(mnemonic, in, kernel);
}

}  // namespace standin
