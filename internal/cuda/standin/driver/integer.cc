// The instructions on integers, bits and predicates.
#include <algorithm>

#include "lanewise.h"

namespace standin {
namespace {

template <class T>
using Double = std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
                                  std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

// The build has -fwrapv, so signed arithmetic wraps. PTX leaves division by 0 open.
template <class T>
void add_arithmetic(Table& t) {
  constexpr uint32_t bits = 8 * sizeof(T);
  const std::string type = suffix<T>();
  t.add("mul.hi" + type, [](T a, T b) { return T(Double<T>(a) * b >> bits); });
  t.add("div" + type, [](T a, T b) { return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(-a) : T(a / b); });
  t.add("rem" + type, [](T a, T b) { return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(0) : T(a % b); });
  t.add("min" + type, [](T a, T b) { return a < b ? a : b; });
  t.add("max" + type, [](T a, T b) { return a > b ? a : b; });
  t.add("setp.lt" + type, [](T a, T b) { return a < b; });
  t.add("setp.le" + type, [](T a, T b) { return a <= b; });
  t.add("setp.gt" + type, [](T a, T b) { return a > b; });
  t.add("setp.ge" + type, [](T a, T b) { return a >= b; });
  if constexpr (bits < 64) {
    t.add("mul.wide" + type, [](T a, T b) { return Double<T>(a) * b; });
    t.add("mad.wide" + type, [](T a, T b, Double<T> c) { return Double<T>(a) * b + c; });
  }
  if constexpr (std::is_signed_v<T>) {
    t.add("abs" + type, [](T a) { return T(a < 0 ? -a : a); });
    t.add("neg" + type, [](T a) { return T(-a); });
    t.add("shr" + type, [](T a, uint32_t n) { return T(a >> std::min(n, bits - 1)); });
  }
}

// add_signless adds what is the same for every type of T's size.
template <class T>
void add_signless(Table& t) {
  constexpr uint32_t bits = 8 * sizeof(T);
  auto add = [&](const char* name, std::string_view classes, auto f) {
    for (char c : classes) t.add(name + ("." + (c + std::to_string(bits))), f);
  };
  add("add", "su", [](T a, T b) { return T(a + b); });
  add("sub", "su", [](T a, T b) { return T(a - b); });
  add("mul.lo", "su", [](T a, T b) { return T(a * b); });
  add("mad.lo", "su", [](T a, T b, T c) { return T(a * b + c); });
  add("setp.eq", "bsu", [](T a, T b) { return a == b; });
  add("setp.ne", "bsu", [](T a, T b) { return a != b; });
  add("shl", "b", [](T a, uint32_t n) { return n < bits ? T(a << n) : T(0); });
  add("shr", "bu", [](T a, uint32_t n) { return n < bits ? T(a >> n) : T(0); });
}

// add_sizeless adds what may as well work on whole registers.
void add_sizeless(Table& t) {
  auto add = [&](const std::string& name, std::initializer_list<const char*> types, auto f) {
    for (const char* type : types) t.add(name + "." + type, f);
  };
  auto logical = {"pred", "b16", "b32", "b64"};
  add("and", logical, [](uint64_t a, uint64_t b) { return a & b; });
  add("or", logical, [](uint64_t a, uint64_t b) { return a | b; });
  add("xor", logical, [](uint64_t a, uint64_t b) { return a ^ b; });
  add("not", logical, [](uint64_t a) { return ~a; });

  auto values = {"b16", "b32", "b64", "s16", "s32", "s64", "u16", "u32", "u64", "f32", "f64"};
  auto move = [](uint64_t a) { return a; };
  add("selp", values, [](uint64_t a, uint64_t b, uint64_t p) { return p & 1 ? a : b; });
  add("mov", values, move);
  add("mov", {"pred"}, move);
  // Every access names its space, so generic addresses need no windows.
  add("cvta", {"global.u64", "to.global.u64", "local.u64", "to.local.u64"}, move);
}

template <class T>
T low_bits(uint32_t count) {
  return count < 8 * sizeof(T) ? (T(1) << count) - 1 : ~T(0);
}

template <class T>
void add_bit_fields(Table& t) {
  constexpr uint32_t bits = 8 * sizeof(T);
  const std::string size = std::to_string(bits);
  t.add("popc.b" + size, [](T a) { return std::popcount(a); });
  t.add("clz.b" + size, [](T a) { return std::countl_zero(a); });
  t.add("bfind.u" + size, [](T a) { return int(std::bit_width(a)) - 1; });
  t.add("bfind.shiftamt.u" + size, [](T a) { return a ? std::countl_zero(a) : -1; });
  t.add("brev.b" + size, [](T a) {
    T reversed = 0;
    for (uint32_t i = 0; i < bits; i++) reversed |= (a >> i & 1) << (bits - 1 - i);
    return reversed;
  });
  t.add("bfe.u" + size, [](T a, uint8_t first, uint8_t count) { return first < bits ? a >> first & low_bits<T>(count) : 0; });
  t.add("bfe.s" + size, [](T a, uint8_t first, uint8_t count) {
    if (count == 0) return T(0);
    T kept = low_bits<T>(first < bits ? std::min<uint32_t>(count, bits - first) : 0);
    T sign = -(a >> std::min<uint32_t>(first + count - 1, bits - 1) & 1);
    return T((a >> first % bits & kept) | (sign & ~kept));
  });
  t.add("bfi.b" + size, [](T field, T base, uint8_t first, uint8_t count) {
    T place = first < bits ? low_bits<T>(count) << first : 0;
    return (base & ~place) | (field << first % bits & place);
  });
}

uint64_t joined(uint32_t low, uint32_t high) { return uint64_t(high) << 32 | low; }

void add_funnels(Table& t) {
  t.add("shf.l.wrap.b32", [](uint32_t a, uint32_t b, uint32_t n) { return uint32_t(joined(a, b) << (n & 31) >> 32); });
  t.add("shf.r.wrap.b32", [](uint32_t a, uint32_t b, uint32_t n) { return uint32_t(joined(a, b) >> (n & 31)); });
  t.add("prmt.b32", [](uint32_t a, uint32_t b, uint32_t selectors) {
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
      int8_t byte = joined(a, b) >> 8 * (selectors & 7);
      result |= uint32_t(uint8_t(selectors & 8 ? byte >> 7 : byte)) << 8 * i;
    }
    return result;
  });
}

// The narrower type of a conversion decides all the bits.
template <class Narrow>
void add_conversions(Table& t) {
  auto extend = [](Narrow a) { return a; };
  for (size_t bits = 8 * sizeof(Narrow); bits <= 64; bits *= 2) {
    for (const char* sign : {".s", ".u"}) {
      std::string other = sign + std::to_string(bits);
      t.add("cvt" + suffix<Narrow>() + other, extend);
      if (bits > 8 * sizeof(Narrow)) t.add("cvt" + other + suffix<Narrow>(), extend);
    }
  }
}

template <class... T>
void add_types(Table& t) {
  (add_arithmetic<T>(t), ...);
  (add_arithmetic<std::make_signed_t<T>>(t), ...);
  (add_signless<T>(t), ...);
  (add_conversions<T>(t), ...);
  (add_conversions<std::make_signed_t<T>>(t), ...);
}

const Table& table() {
  static const Table& table = *[] {
    Table* t = new Table;
    add_types<uint16_t, uint32_t, uint64_t>(*t);
    add_conversions<uint8_t>(*t);
    add_conversions<int8_t>(*t);
    add_sizeless(*t);
    add_bit_fields<uint32_t>(*t);
    add_bit_fields<uint64_t>(*t);
    add_funnels(*t);
    return t;
  }();
  return table;
}

// In pack and unpack, the variant is the bits of a part.
void pack(const Instruction& in, Warp& warp, Lanes active) {
  Row whole = {};
  for (int part = 0; part < in.operands - 1; part++) {
    const Row& row = warp[in.operand[1 + part]];
    for (int lane = 0; lane < kWarpSize; lane++) whole.lane[lane] |= (row.lane[lane] & low_bits<uint64_t>(in.variant)) << part * in.variant;
  }
  write_lanes(warp[in.operand[0]], whole, active);
}

void unpack(const Instruction& in, Warp& warp, Lanes active) {
  Row rest = warp[in.operand[in.results]];
  for (int part = 0; part < in.results; part++) {
    write_lanes(warp[in.operand[part]], rest, active);
    for (uint64_t& bits : rest.lane) bits >>= in.variant;
  }
}

// The variants of the instructions that chain 32-bit words through the carry flag.
enum Chained { kCarriesIn = 1, kCarriesOut = 2, kSubtracts = 4, kLowProduct = 8, kHighProduct = 16 };

void chain(const Instruction& in, Warp& warp, Lanes active) {
  each_lane(active, [&](int lane) {
    auto source = [&](int i) { return uint64_t(uint32_t(warp[in.operand[i]].lane[lane])); };
    uint64_t &flag = warp.registers[kCarryFlag].lane[lane], carry = in.variant & kCarriesIn ? flag : 0;
    uint64_t a = source(1), b = source(in.operands - 1);
    if (in.variant & kLowProduct) a = uint32_t(a * source(2));
    if (in.variant & kHighProduct) a = a * source(2) >> 32;
    uint64_t result = in.variant & kSubtracts ? a - b - carry : a + b + carry;
    warp[in.operand[0]].lane[lane] = result;
    if (in.variant & kCarriesOut) flag = result >> 32 & 1;
  });
}

bool decode_chain(const std::string& mnemonic, Instruction& in) {
  static const std::map<std::string, int> variants = {
      {"add.cc.u32", kCarriesOut},
      {"addc.u32", kCarriesIn},
      {"addc.cc.u32", kCarriesIn | kCarriesOut},
      {"sub.cc.u32", kSubtracts | kCarriesOut},
      {"subc.u32", kSubtracts | kCarriesIn},
      {"subc.cc.u32", kSubtracts | kCarriesIn | kCarriesOut},
      {"mad.lo.cc.u32", kLowProduct | kCarriesOut},
      {"madc.lo.cc.u32", kLowProduct | kCarriesIn | kCarriesOut},
      {"madc.hi.u32", kHighProduct | kCarriesIn},
      {"madc.hi.cc.u32", kHighProduct | kCarriesIn | kCarriesOut},
  };
  auto found = variants.find(mnemonic);
  if (found == variants.end()) return false;
  in.execute = chain, in.variant = found->second;
  return in.operands == (in.variant & (kLowProduct | kHighProduct) ? 4 : 3);
}

}  // namespace

bool decode_integer(const std::string& mnemonic, Instruction& in) {
  if ((mnemonic == "mov.b32" || mnemonic == "mov.b64") && in.operands > 2) {
    in.execute = in.results == 1 ? pack : unpack;
    in.variant = (mnemonic == "mov.b32" ? 32 : 64) / (in.operands - 1);
    return true;
  }
  return table().decode(mnemonic, in) || decode_chain(mnemonic, in);
}

}  // namespace standin
