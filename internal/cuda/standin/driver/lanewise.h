// Making instructions of functions of one thread's values.
#pragma once

#include <bit>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "machine.h"

namespace standin {

template <class T>
inline T value_of(uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>) return bits & 1;
  else if constexpr (std::is_same_v<T, float>) return std::bit_cast<float>(uint32_t(bits));
  else if constexpr (std::is_same_v<T, double>) return std::bit_cast<double>(bits);
  else return T(bits);
}

// bits_of extends the sign of an integer, as PTX does into a wider register.
template <class T>
inline uint64_t bits_of(T value) {
  if constexpr (std::is_same_v<T, float>) return value != value ? 0x7fffffff : std::bit_cast<uint32_t>(value);  // a card's one NaN
  else if constexpr (std::is_same_v<T, double>) return std::bit_cast<uint64_t>(value);
  else return uint64_t(value);
}

inline void write_lanes(Row& to, const Row& from, Lanes active) {
  for (uint64_t lane = 0; lane < kWarpSize; lane++) {
    uint64_t kept = (uint64_t(active) >> lane & 1) - 1;
    to.lane[lane] = (to.lane[lane] & kept) | (from.lane[lane] & ~kept);
  }
}

// lanewise computes every lane, active or not, so that the loop has no branch.
template <class F, class Result, class... Source, size_t... i>
void lanewise(const Instruction& in, Warp& warp, Lanes active, std::index_sequence<i...>) {
  const Row* source[] = {&warp[in.operand[1 + i]]...};
  Row partial, &result = active == kAllLanes ? warp[in.operand[0]] : partial;
#pragma GCC ivdep
  for (int lane = 0; lane < kWarpSize; lane++) result.lane[lane] = bits_of<Result>(F{}(value_of<Source>(source[i]->lane[lane])...));
  if (active != kAllLanes) write_lanes(warp[in.operand[0]], partial, active);
}

// A Table has the instructions with one result, by their mnemonics.
class Table {
 public:
  // add takes a lambda that captures nothing, and whose parameters have the types of the sources.
  template <class F>
  void add(const std::string& mnemonic, F) {
    add_typed<F>(mnemonic, &F::operator());
  }

  bool decode(const std::string& mnemonic, Instruction& in) const {
    auto found = entries_.find(mnemonic);
    if (found == entries_.end() || in.results != 1 || in.operands != 1 + found->second.sources) return false;
    in.execute = found->second.execute;
    return true;
  }

 private:
  struct Entry {
    Execute execute;
    size_t sources;
  };

  template <class F, class Result, class... Source>
  void add_typed(const std::string& mnemonic, Result (F::*)(Source...) const) {
    Execute execute = [](const Instruction& in, Warp& warp, Lanes active) {
      lanewise<F, Result, Source...>(in, warp, active, std::index_sequence_for<Source...>{});
    };
    insert(mnemonic, {execute, sizeof...(Source)});
  }

  [[gnu::noinline]] void insert(const std::string& mnemonic, Entry entry) { entries_[mnemonic] = entry; }

  std::unordered_map<std::string, Entry> entries_;
};

// suffix returns how a mnemonic names a type, as in ".s32".
template <class T>
std::string suffix() {
  return (std::is_floating_point_v<T> ? ".f" : std::is_signed_v<T> ? ".s" : ".u") + std::to_string(8 * sizeof(T));
}

}  // namespace standin
