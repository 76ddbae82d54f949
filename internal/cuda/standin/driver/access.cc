// Loads, stores and atomics. Each is checked for its bounds and its alignment,
// and in shared memory for a race. The variant is the number of elements.
#include <algorithm>
#include <cstring>
#include <set>

#include "lanewise.h"

namespace standin {
namespace {

enum Space { kGlobal, kReadOnly, kSignalling, kShared, kLocal, kParameter };  // the first three are global memory
enum Use { kRead, kWrite, kAtomic };

constexpr uint64_t kSectorBytes = 32;

Region global_region(Grid& grid, uint64_t address, size_t bytes) {
  for (const Region& region : grid.regions) {
    if (region.holds(address, bytes)) return region;
  }
  return grid.regions.emplace_back(memory::find(grid.launch.device, address));
}

// Short lists that every lane shares go through the read-only cache, and so count once.
void count_sectors(Grid& grid, Space space, const Row& base, int64_t offset, Lanes active) {
  uint64_t sectors[kWarpSize], *end = sectors;
  each_lane(active, [&](int lane) { *end++ = (base.lane[lane] + offset) / kSectorBytes; });
  if (!std::is_sorted(sectors, end)) std::sort(sectors, end);
  end = std::unique(sectors, end);
  grid.counts.sectors += std::count_if(sectors, end, [&](uint64_t sector) { return space != kReadOnly || grid.cached_sectors.insert(sector).second; });
}

// note_use reports whether another thread's use since the last barrier races with this one.
inline bool note_use(Users& users, Use use, uint16_t user) {
  if (use == kAtomic) use = kWrite, user = Users::kSeveral - 1;  // atomics act as one thread, which does not race with itself
  auto is_other = [&](uint16_t earlier) { return earlier != Users::kNobody && earlier != user; };
  bool races = is_other(users.writer) || (use == kWrite && is_other(users.reader));
  if (use == kWrite) users.writer = user;
  else users.reader = is_other(users.reader) ? Users::kSeveral : user;
  return races;
}

// locate finds where on the host each active lane's bytes are.
template <Space space, Use use>
void locate(const Instruction& in, Warp& warp, Lanes active, size_t bytes, char* (&places)[kWarpSize]) {
  const Launch& launch = warp.grid->launch;
  const Row& base = warp[in.operand[in.results]];
  const size_t local_bytes = launch.kernel->local_bytes;
  const int grain_bits = std::countr_zero(launch.kernel->shared_grain);
  Region region;
  if (space == kShared) region = {0, warp.block->shared.size(), warp.block->shared.data()};
  if (space == kParameter) region = {0, launch.parameter.size(), const_cast<char*>(launch.parameter.data())};
  if (space < kShared && launch.counting) count_sectors(*warp.grid, space, base, in.offset, active);

  each_lane(active, [&](int lane) {
    uint64_t address = base.lane[lane] + in.offset;
    if (space == kShared) address = uint32_t(address);
    if (space == kLocal) region = {0, local_bytes, warp.local.data() + lane * local_bytes};
    if (!region.holds(address, bytes)) {
      if (space < kShared) region = global_region(*warp.grid, address, bytes);
      if (!region.holds(address, bytes)) warp.fault(in, lane, CUDA_ERROR_ILLEGAL_ADDRESS, "access out of bounds");
    }
    if (address & (bytes - 1)) warp.fault(in, lane, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access");
    if (space == kShared) {
      bool races = false;
      Users* users = warp.block->users.data() + (address >> grain_bits);
      for (size_t i = 0; i < bytes >> grain_bits; i++) races |= note_use(users[i], use, 1 + warp.first_thread + lane);
      if (races) warp.fault(in, lane, CUDA_ERROR_LAUNCH_FAILED, "race in shared memory, with no barrier since another thread's access");
    }
    places[lane] = region.at(address);
  });
  if (space == kSignalling && use != kRead) warp.grid->signals++;
}

template <class T>
T read_at(const char* place) {
  T value;
  memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void write_at(char* place, T value) {
  memcpy(place, &value, sizeof value);
}

template <Space space, class T>
void load(const Instruction& in, Warp& warp, Lanes active) {
  char* places[kWarpSize];
  // A warp nearly always reads one field of the parameter, which is then located once.
  const uint64_t* address = warp[in.operand[in.results]].lane;
  const bool is_uniform = space == kParameter && memcmp(address, address + 1, (kWarpSize - 1) * sizeof *address) == 0;
  const int first = std::countr_zero(active);
  locate<space, kRead>(in, warp, is_uniform ? 1u << first : active, in.variant * sizeof(T), places);
  for (int i = 0; i < in.variant; i++) {
    Row& row = warp[in.operand[i]];
    each_lane(active, [&](int lane) { row.lane[lane] = read_at<T>(places[is_uniform ? first : lane] + i * sizeof(T)); });
  }
}

template <Space space, class T>
void store(const Instruction& in, Warp& warp, Lanes active) {
  char* places[kWarpSize];
  locate<space, kWrite>(in, warp, active, in.variant * sizeof(T), places);
  for (int i = 0; i < in.variant; i++) {
    const Row& row = warp[in.operand[1 + i]];
    each_lane(active, [&](int lane) { write_at(places[lane] + i * sizeof(T), T(row.lane[lane])); });
  }
}

template <class T, class Update, Space space = kSignalling>
void atomic(const Instruction& in, Warp& warp, Lanes active) {
  char* places[kWarpSize];
  locate<space, kAtomic>(in, warp, active, sizeof(T), places);
  each_lane(active, [&](int lane) {
    T before = read_at<T>(places[lane]);
    write_at<T>(places[lane], Update{}(before, T(warp[in.operand[2]].lane[lane])));
    warp[in.operand[0]].lane[lane] = before;
  });
}

struct Least {
  uint64_t operator()(uint64_t a, uint64_t b) const { return std::min(a, b); }
};

template <Space space, class T>
Execute transfer(Use use, bool is_signed) {
  return use == kWrite ? store<space, T> : is_signed ? load<space, std::make_signed_t<T>> : load<space, T>;
}

template <Space space>
Execute transfer(Use use, bool is_signed, int bits) {
  switch (bits) {
    case 8: return transfer<space, uint8_t>(use, is_signed);
    case 16: return transfer<space, uint16_t>(use, is_signed);
    case 32: return transfer<space, uint32_t>(use, is_signed);
    default: return transfer<space, uint64_t>(use, is_signed);
  }
}

bool decode_atomic(const std::string& mnemonic, Instruction& in, Kernel& kernel) {
  if (mnemonic == "atom.shared.add.u32") {
    in.execute = atomic<uint32_t, std::plus<>, kShared>;
    kernel.shared_grain = std::min<size_t>(kernel.shared_grain, sizeof(uint32_t));
  }
  if (mnemonic == "atom.global.add.u32") in.execute = atomic<uint32_t, std::plus<>>;
  if (mnemonic == "atom.global.add.u64") in.execute = atomic<uint64_t, std::plus<>>;
  if (mnemonic == "atom.global.min.u64") in.execute = atomic<uint64_t, Least>;
  return in.execute && in.operands == 3;
}

}  // namespace

bool decode_access(const std::string& mnemonic, Instruction& in, Kernel& kernel) {
  static const std::map<std::string, Execute (*)(Use, bool, int)> spaces = {
      {"ld.global", transfer<kGlobal>},
      {"st.global", transfer<kGlobal>},
      {"st.global.wb", transfer<kGlobal>},
      {"ld.global.nc", transfer<kReadOnly>},
      {"ld.volatile.global", transfer<kSignalling>},
      {"st.volatile.global", transfer<kSignalling>},
      {"ld.relaxed.gpu.global", transfer<kSignalling>},
      {"st.relaxed.gpu.global", transfer<kSignalling>},
      {"ld.shared", transfer<kShared>},
      {"st.shared", transfer<kShared>},
      {"ld.local", transfer<kLocal>},
      {"st.local", transfer<kLocal>},
      {"ld.param", transfer<kParameter>},
  };
  static const std::set<std::string> types = {"b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64", "f32", "f64"};

  size_t dot = mnemonic.rfind('.');
  std::string stem = mnemonic.substr(0, dot), type = mnemonic.substr(dot + 1);
  int elements = stem.ends_with(".v2") ? 2 : stem.ends_with(".v4") ? 4 : 1;
  auto space = spaces.find(elements == 1 ? stem : stem.substr(0, stem.rfind('.')));
  if (space == spaces.end() || !types.contains(type)) return decode_atomic(mnemonic, in, kernel);

  Use use = stem.starts_with("st") ? kWrite : kRead;
  int bits = std::stoi(type.substr(1));
  in.execute = space->second(use, type[0] == 's', bits), in.variant = elements;
  if (space->first.ends_with("shared")) kernel.shared_grain = std::min<size_t>(kernel.shared_grain, elements * bits / 8);
  return in.operands == 1 + elements && in.results == (use == kRead ? elements : 0);
}

}  // namespace standin
