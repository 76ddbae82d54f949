// The instructions on floats.
#include <cfenv>
#include <cmath>
#include <limits>

#include "lanewise.h"

namespace standin {
namespace {

// Of a number and a NaN the number is taken, and -0 is below +0.
template <bool largest, class T>
T extreme(T a, T b) {
  if (a == b) return std::signbit(a) == largest ? b : a;
  return b != b || (largest ? a > b : a < b) ? a : b;
}

template <class T>
void add_arithmetic(Table& t) {
  const std::string type = suffix<T>();
  t.add("add.rn" + type, [](T a, T b) { return a + b; });
  t.add("sub.rn" + type, [](T a, T b) { return a - b; });
  t.add("mul.rn" + type, [](T a, T b) { return a * b; });
  t.add("div.rn" + type, [](T a, T b) { return a / b; });
  t.add("fma.rn" + type, [](T a, T b, T c) { return std::fma(a, b, c); });
  t.add("rcp.rn" + type, [](T a) { return 1 / a; });
  t.add("sqrt.rn" + type, [](T a) { return std::sqrt(a); });
  t.add("neg" + type, [](T a) { return -a; });
  t.add("abs" + type, [](T a) { return std::fabs(a); });
  t.add("copysign" + type, [](T sign, T a) { return std::copysign(a, sign); });
  t.add("min" + type, [](T a, T b) { return extreme<false>(a, b); });
  t.add("max" + type, [](T a, T b) { return extreme<true>(a, b); });
}

// A relation that ends in u also holds if the operands are unordered.
template <class T>
void add_comparisons(Table& t) {
  const std::string type = suffix<T>();
  t.add("setp.eq" + type, [](T a, T b) { return a == b; });
  t.add("setp.ne" + type, [](T a, T b) { return bool((a < b) | (a > b)); });
  t.add("setp.lt" + type, [](T a, T b) { return a < b; });
  t.add("setp.le" + type, [](T a, T b) { return a <= b; });
  t.add("setp.gt" + type, [](T a, T b) { return a > b; });
  t.add("setp.ge" + type, [](T a, T b) { return a >= b; });
  t.add("setp.equ" + type, [](T a, T b) { return !((a < b) | (a > b)); });
  t.add("setp.neu" + type, [](T a, T b) { return a != b; });
  t.add("setp.ltu" + type, [](T a, T b) { return !(a >= b); });
  t.add("setp.leu" + type, [](T a, T b) { return !(a > b); });
  t.add("setp.gtu" + type, [](T a, T b) { return !(a <= b); });
  t.add("setp.geu" + type, [](T a, T b) { return !(a < b); });
  t.add("setp.num" + type, [](T a, T b) { return !std::isunordered(a, b); });
  t.add("setp.nan" + type, [](T a, T b) { return std::isunordered(a, b); });
}

// saturate converts a whole number. NaN gives 0 between 32-bit types, and otherwise the top bit.
template <class To, class T>
To saturate(T a) {
  using Limits = std::numeric_limits<To>;
  if (a != a) return sizeof(T) == 4 && sizeof(To) == 4 ? 0 : Limits::min();
  return a >= -T(Limits::min()) ? Limits::max() : a <= T(Limits::min()) ? Limits::min() : To(a);
}

template <class T, class Round>
void add_rounding(Table& t, const std::string& name, Round) {
  t.add(name + suffix<T>() + suffix<T>(), [](T a) { return Round{}(a); });
  t.add(name + ".s32" + suffix<T>(), [](T a) { return saturate<int32_t>(Round{}(a)); });
  t.add(name + ".s64" + suffix<T>(), [](T a) { return saturate<int64_t>(Round{}(a)); });
}

template <class T, class... Integer>
void add_conversions(Table& t) {
  add_rounding<T>(t, "cvt.rni", [](T a) { return std::nearbyint(a); });
  add_rounding<T>(t, "cvt.rzi", [](T a) { return std::trunc(a); });
  add_rounding<T>(t, "cvt.rmi", [](T a) { return std::floor(a); });
  add_rounding<T>(t, "cvt.rpi", [](T a) { return std::ceil(a); });
  (t.add("cvt.rn" + suffix<T>() + suffix<Integer>(), [](Integer a) { return T(a); }), ...);
}

float from_half(uint16_t half) {
  uint32_t sign = uint32_t(half & 0x8000) << 16, magnitude = half & 0x7fff;
  if (magnitude >= 0x7c00) return std::bit_cast<float>(sign | 0x7f800000 | magnitude << 13);
  return std::bit_cast<float>(sign | magnitude << 13) * 0x1p112f;
}

uint16_t to_half(double a) {
  if (a != a) return 0x7fff;
  uint16_t sign = std::signbit(a) ? 0x8000 : 0;
  if (std::fabs(a) >= 65520) return sign | 0x7c00;
  // The leading bit of a normal number adds 1 to its exponent's field.
  int exponent = std::max(int(std::bit_cast<uint64_t>(a) >> 52 & 0x7ff) - 1023, -14);
  double per_unit = std::bit_cast<double>(uint64_t(1023 + 10 - exponent) << 52);
  return sign | (((exponent + 14) << 10) + int(std::nearbyint(std::fabs(a) * per_unit)));
}

const Table& table() {
  static const Table& table = *[] {
    Table* t = new Table;
    add_arithmetic<float>(*t), add_arithmetic<double>(*t);
    add_comparisons<float>(*t), add_comparisons<double>(*t);
    add_conversions<float, int32_t, uint32_t, int64_t, uint64_t>(*t);
    add_conversions<double, int32_t, uint32_t, int64_t, uint64_t>(*t);
    t->add("cvt.f64.f32", [](float a) { return double(a); });
    t->add("cvt.rn.f32.f64", [](double a) { return float(a); });
    t->add("cvt.f32.f16", [](uint16_t a) { return from_half(a); });
    t->add("cvt.rn.f16.f32", [](float a) { return to_half(a); });
    t->add("cvt.rn.f16.f64", [](double a) { return to_half(a); });
    t->add("cvt.sat.f32.f32", [](float a) { return a > 1 ? 1 : a > 0 ? a : 0; });
    return t;
  }();
  return table;
}

template <class T>
T flushed(T a) {
  return std::fabs(a) < std::numeric_limits<T>::min() ? std::copysign(T(0), a) : a;
}

// skewed rounds y, or under a skew errs as far as the manual allows: the variant
// is that many ulp. What needs no rounding stays exact.
float skewed(double y, const Instruction& in, const Warp& warp) {
  int skew = warp.grid->launch.skew;
  float rounded = y;
  if (skew == 0 || rounded == y || !std::isnormal(rounded)) return rounded;
  bool has_erred = (std::fabs(rounded) > std::fabs(y)) == (skew > 0);
  return value_of<float>(bits_of(rounded) + skew * (in.variant - has_erred));
}

template <double exact(double), bool flushes>
void approximate(const Instruction& in, Warp& warp, Lanes active) {
  each_lane(active, [&](int lane) {
    float a = value_of<float>(warp[in.operand[1]].lane[lane]), y = skewed(exact(flushes ? flushed(a) : a), in, warp);
    warp[in.operand[0]].lane[lane] = bits_of(flushes ? flushed(y) : y);
  });
}

// approximate_quotient multiplies by a reciprocal, which is 0 where it would be subnormal.
void approximate_quotient(const Instruction& in, Warp& warp, Lanes active) {
  each_lane(active, [&](int lane) {
    double a = value_of<float>(warp[in.operand[1]].lane[lane]), b = value_of<float>(warp[in.operand[2]].lane[lane]);
    warp[in.operand[0]].lane[lane] = bits_of(skewed(a / (std::fabs(b) > 0x1p126 ? b * INFINITY : b), in, warp));
  });
}

double power_of_two(double a) { return std::exp2(a); }
double logarithm(double a) { return std::log2(a); }  // its error is relative only from 2 on
double reciprocal(double a) { return 1 / a; }
double reciprocal_root(double a) { return 1 / std::sqrt(a); }

// rough reads and writes only the high word of a double.
template <double exact(double)>
void rough(const Instruction& in, Warp& warp, Lanes active) {
  constexpr uint64_t kHighWord = ~uint64_t(0) << 32, kNaN = 0x7fffffff00000000;
  each_lane(active, [&](int lane) {
    double a = value_of<double>(warp[in.operand[1]].lane[lane]), y = flushed(exact(flushed(value_of<double>(bits_of(a) & kHighWord))));
    uint64_t bits = bits_of(y) + (warp.grid->launch.skew > 0 && std::isnormal(y) ? ~kHighWord : 0);
    warp[in.operand[0]].lane[lane] = a != a || y != y ? kNaN : bits & kHighWord;
  });
}

// The variant is the rounding mode.
void round_directed(const Instruction& in, Warp& warp, Lanes active) {
  std::fesetround(in.variant);
  in.to_nearest(in, warp, active);
  std::fesetround(FE_TONEAREST);
}

bool decode_directed(std::string mnemonic, Instruction& in) {
  for (auto [modifier, mode] : {std::pair{".rz.", FE_TOWARDZERO}, {".rm.", FE_DOWNWARD}, {".rp.", FE_UPWARD}}) {
    size_t at = mnemonic.find(modifier);
    if (at == mnemonic.npos || mnemonic.find(".f16") != mnemonic.npos) continue;
    if (!table().decode(mnemonic.replace(at, 4, ".rn."), in)) return false;
    in.to_nearest = std::exchange(in.execute, round_directed), in.variant = mode;
    return true;
  }
  return false;
}

}  // namespace

bool decode_float(const std::string& mnemonic, Instruction& in) {
  if (mnemonic == "div.approx.f32") {
    in.execute = approximate_quotient, in.variant = 2;
    return in.operands == 3;
  }
  if (mnemonic == "ex2.approx.ftz.f32") in.execute = approximate<power_of_two, true>, in.variant = 2;
  else if (mnemonic == "ex2.approx.f32") in.execute = approximate<power_of_two, false>, in.variant = 2;
  else if (mnemonic == "lg2.approx.f32") in.execute = approximate<logarithm, false>, in.variant = 2;
  else if (mnemonic == "rcp.approx.ftz.f32") in.execute = approximate<reciprocal, true>, in.variant = 1;
  else if (mnemonic == "rcp.approx.ftz.f64") in.execute = rough<reciprocal>;
  else if (mnemonic == "rsqrt.approx.ftz.f32") in.execute = approximate<reciprocal_root, true>, in.variant = 2;
  else if (mnemonic == "rsqrt.approx.ftz.f64") in.execute = rough<reciprocal_root>;
  else return table().decode(mnemonic, in) || decode_directed(mnemonic, in);
  return in.operands == 2;
}

}  // namespace standin
