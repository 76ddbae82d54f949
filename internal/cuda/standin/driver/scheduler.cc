// Running a launch. The warps of the resident blocks take turns of random
// length in a random order, and now and then some lanes sit a turn out. Within
// a warp the path that is furthest behind runs, so that paths meet again.
#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "machine.h"

namespace standin {
namespace {

constexpr int kLongestTurnBits = 12;
constexpr int kTurnsToASplit = 16;

class Scheduler {
 public:
  explicit Scheduler(const Launch& launch) : launch_(launch), kernel_(*launch.kernel), grid_{launch}, random_(launch.seed % 0x7ffffffe + 1) {
    grid_.regions.push_back(kernel_.tables);
    // A card need not start blocks in order.
    next_index_ = random_() % launch.blocks;
    do index_stride_ = random_() % launch.blocks;
    while (std::gcd(index_stride_, launch.blocks) != 1);
  }

  Counts run() {
    std::vector<Block> resident(std::min(launch_.resident_blocks, launch_.blocks));
    for (Block& block : resident) start(block);
    while (!ready_.empty()) {
      std::swap(ready_[random_() % ready_.size()], ready_.back());
      Warp& warp = *ready_.back();
      ready_.pop_back();
      warp.scheduled = false;
      uint64_t signals = grid_.signals;
      take_turn(warp);
      if (grid_.signals != signals) wake_sleepers();
      Block& block = *warp.block;
      if (block.threads_left == 0 && started_ < launch_.blocks) start(block);
      else if (block.threads_left > 0 && block.threads_at_barrier == block.threads_left) open_barrier(block);
      else schedule(warp);
    }
    for (Block& block : resident) {
      for (Warp& warp : block.warps) {
        for (const Path& path : warp.paths) warp.fault(kernel_.code[path.next], __builtin_ctz(path.lanes), CUDA_ERROR_LAUNCH_TIMEOUT, "waits for ever");
      }
    }
    return grid_.counts;
  }

 private:
  void start(Block& block) {
    started_++;
    block.index = next_index_ = (uint64_t(next_index_) + index_stride_) % launch_.blocks;
    block.shared.assign(kernel_.shared_bytes, kJunk);
    block.users.assign(kernel_.shared_bytes / kernel_.shared_grain, {});
    block.threads_left = launch_.threads, block.threads_at_barrier = 0;
    block.warps.resize((launch_.threads + kWarpSize - 1) / kWarpSize);
    for (unsigned first = 0; first < launch_.threads; first += kWarpSize) {
      Warp& warp = block.warps[first / kWarpSize];
      warp.grid = &grid_, warp.block = &block, warp.first_thread = first;
      warp.registers.resize(kernel_.registers);
      warp.banks[Operand::kRegister] = warp.registers.data();
      warp.banks[Operand::kConstant] = const_cast<Row*>(kernel_.constants.data());
      warp.local.assign(kWarpSize * kernel_.local_bytes, kJunk);
      std::iota(warp.registers[kThreadIndex].lane, warp.registers[kThreadIndex].lane + kWarpSize, first);
      std::fill_n(warp.registers[kBlockIndex].lane, kWarpSize, block.index);
      std::fill_n(warp.registers[kGridSize].lane, kWarpSize, launch_.blocks);
      std::fill_n(warp.signals_at_sleep, kWarpSize, 0);
      warp.alive = kAllLanes >> (kWarpSize - std::min<unsigned>(kWarpSize, launch_.threads - first));
      warp.paths = {{0, warp.alive, Path::kReady}};
      schedule(warp);
    }
  }

  void schedule(Warp& warp) {
    if (warp.scheduled || std::ranges::none_of(warp.paths, [](const Path& path) { return path.state == Path::kReady; })) return;
    warp.scheduled = true;
    ready_.push_back(&warp);
  }

  static void add_path(Warp& warp, Path added) {
    if (added.lanes == 0) return;
    for (Path& path : warp.paths) {
      if (path.next == added.next && path.state == added.state) return void(path.lanes |= added.lanes);
    }
    warp.paths.push_back(added);
  }

  // resume readies the paths in a state, so many instructions on.
  void resume(Warp& warp, Path::State state, int step) {
    for (Path path : std::exchange(warp.paths, {})) add_path(warp, path.state == state ? Path{path.next + step, path.lanes, Path::kReady} : path);
  }

  void wake_sleepers() {
    for (Warp* warp : asleep_) resume(*warp, Path::kAsleep, 1), schedule(*warp);
    asleep_.clear();
  }

  void open_barrier(Block& block) {
    grid_.counts.barriers++;
    block.threads_at_barrier = 0;
    std::ranges::fill(block.users, Users{});
    for (Warp& warp : block.warps) resume(warp, Path::kAtBarrier, 1), schedule(warp);
  }

  int64_t rank(const Path& path) const { return kernel_.code[path.next].rank; }

  void take_turn(Warp& warp) {
    Lanes players = launch_.counting || random_() % kTurnsToASplit != 0 ? kAllLanes : Lanes(random_() << 1 ^ random_());
    for (int left = 1 << random_() % (kLongestTurnBits + 1); left > 0;) {
      Path* behind = nullptr;
      for (Path& path : warp.paths) {
        if (path.state == Path::kReady && (path.lanes & players) && (!behind || rank(path) < rank(*behind))) behind = &path;
      }
      if (!behind) return;
      Path path{behind->next, behind->lanes & players, Path::kReady};
      behind->lanes &= ~players;
      if (behind->lanes == 0) *behind = warp.paths.back(), warp.paths.pop_back();
      advance(warp, path, left);
    }
  }

  // advance runs a path, which is off the warp's list, until it may have met another or cannot go on.
  void advance(Warp& warp, Path path, int& left) {
    int64_t meeting = INT64_MAX;
    for (const Path& other : warp.paths) {
      if (other.state == Path::kReady && rank(other) > rank(path)) meeting = std::min(meeting, rank(other));
    }
    for (; left > 0 && rank(path) < meeting && path.state == Path::kReady && path.lanes; left--) {
      const Instruction& in = kernel_.code[path.next];
      grid_.counts.instructions += kWarpSize;
      Lanes active = path.lanes;
      if (in.guarded) active &= in.guard_negated ? ~warp.where(in.guard) : warp.where(in.guard);
      if (in.flow == Flow::kOn || active == 0) {
        if (active) in.execute(in, warp, active);
        path.next++;
        continue;
      }
      if (active != path.lanes) add_path(warp, {path.next + 1, path.lanes & ~active, Path::kReady});
      path.lanes = active;
      steer(warp, in, path);
      if (!warp.paths.empty()) meeting = INT64_MIN;  // which path is furthest behind may have changed
    }
    add_path(warp, path);
  }

  void steer(Warp& warp, const Instruction& in, Path& path) {
    switch (in.flow) {
      case Flow::kOn: break;
      case Flow::kBranch: path.next = in.offset; break;
      case Flow::kExit:
        warp.block->threads_left -= std::popcount(path.lanes);
        warp.alive &= ~std::exchange(path.lanes, 0);
        resume(warp, Path::kAtCollective, 0);  // they may have waited for these lanes
        break;
      case Flow::kBarrier:
        warp.block->threads_at_barrier += std::popcount(path.lanes);
        path.state = Path::kAtBarrier;
        break;
      case Flow::kCollective: gather(warp, in, path); break;
      case Flow::kSleep: sleep(warp, path); break;
    }
  }

  // gather executes a collective once all its members are there.
  void gather(Warp& warp, const Instruction& in, Path& path) {
    auto waiting = std::ranges::find_if(warp.paths, [&](const Path& other) { return other.next == path.next && other.state == Path::kAtCollective; });
    if (waiting != warp.paths.end()) path.lanes |= waiting->lanes, warp.paths.erase(waiting);
    int lane = __builtin_ctz(path.lanes);
    Lanes members = warp[in.operand[in.operands - 1]].lane[lane];
    if (path.lanes & ~members) warp.fault(in, lane, CUDA_ERROR_ILLEGAL_INSTRUCTION, "the lanes here do not name one another as members");
    if (members & warp.alive & ~path.lanes) return void(path.state = Path::kAtCollective);
    in.execute(in, warp, path.lanes);
    path.next++;
  }

  // A thread that has polled since the last signal sleeps until the next, so a wait that cannot end shows.
  void sleep(Warp& warp, Path& path) {
    bool has_news = false;
    each_lane(path.lanes, [&](int lane) { has_news |= std::exchange(warp.signals_at_sleep[lane], grid_.signals) != grid_.signals; });
    if (has_news) return void(path.next++);
    path.state = Path::kAsleep;
    asleep_.push_back(&warp);
  }

  const Launch& launch_;
  const Kernel& kernel_;
  Grid grid_;
  std::minstd_rand random_;
  unsigned started_ = 0, next_index_, index_stride_;
  std::vector<Warp*> ready_, asleep_;
};

}  // namespace

Counts run_grid(const Launch& launch) { return Scheduler(launch).run(); }

}  // namespace standin
