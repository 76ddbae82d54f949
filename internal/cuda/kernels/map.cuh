// The loop of element-wise kernels: rows cut into packs, and a pack to a thread.
#pragma once

#include "elements.cuh"
#include "memory.cuh"

constexpr int mapOperands = 4;

struct Operand {
  void* data;    // null for a scalar
  int64 first;   // the offset of the first element
  int64 stride;  // along a row
  uint64 value;  // a scalar, encoded in the Computed type
};

// Operand 0 is the result.
struct Map {
  int64 packs;      // in all
  int64 flatPacks;  // the first so many are whole, aligned and consecutive in every operand
  int64 width;      // of a pack
  int64 rowLen;
  Divisor rowPacks;
  uint64 argument[2];  // each kernel says what these are
  Operand operand[mapOperands];
  Nest<mapOperands> rows;
};

// A Place is where one pack lies in each operand. A flat one needs no search and no checks.
template <int width, bool flat = false> struct Place {
  const Map& p;
  int64 at[mapOperands];
  int64 column;
  int count;

  DEVICE Place(const Map& map, int64 pack) : p(map) {
    int64 row = !flat && p.rows.depth ? p.rowPacks.quotient(pack) : 0;
    column = (pack - row * p.rowPacks.value) * width;
    count = flat ? width : int(lesser<int64>(width, p.rowLen - column));
    UNROLL for (int i = 0; i < mapOperands; i++) at[i] = p.operand[i].first + column * p.operand[i].stride;
    if constexpr (!flat) p.rows.move(at, row);
  }

  // offset returns where element j of the pack is in operand i.
  DEVICE int64 offset(int i, int j) const { return at[i] + j * p.operand[i].stride; }

  template <class T> DEVICE Pack<T, width> load(int i) const {
    auto data = static_cast<const T*>(p.operand[i].data);
    if constexpr (flat) return loadAligned<width>(data + column);
    else return loadPack<width>(data + at[i], p.operand[i].stride, count);
  }

  // read is load for an operand that may be a scalar, and widens halves.
  template <class T> DEVICE void read(int i, Computed<T> (&values)[width]) const {
    if (p.operand[i].data) {
      auto pack = load<T>(i);
      UNROLL for (int j = 0; j < width; j++) values[j] = widen(pack.at[j]);
    } else {
      UNROLL for (int j = 0; j < width; j++) values[j] = fromBits<Computed<T>>(p.operand[i].value);
    }
  }

  // marks returns the pack's bits of a mask. A flat place leaves junk above them.
  DEVICE uint32 marks(int i) const {
    if constexpr (flat) return static_cast<const uint32*>(p.operand[i].data)[column >> 5] >> (column & 31);
    else return uint32(loadBits(p.operand[i].data, at[i], p.operand[i].stride, count));
  }

  // write sets element j of the result's pack to element(j).
  template <class T, class F> DEVICE void write(F element) const {
    Pack<T, width> pack;
    UNROLL for (int j = 0; j < width; j++) pack.at[j] = element(j);
    auto data = static_cast<T*>(p.operand[0].data);
    if constexpr (flat) storeAligned(data + column, pack);
    else storePack(data + at[0], p.operand[0].stride, count, pack);
  }
};

template <int width, class F> DEVICE void eachPack(const Map& p, F visit, int64 first = 0) {
  NO_UNROLL for (int64 pack = first + gridThread(); pack < p.packs; pack += gridThreads()) visit(Place<width>(p, pack));
}

// eachPackOrFlat is eachPack for a kernel whose arrays all have the result's shape.
template <int width, class F> DEVICE void eachPackOrFlat(const Map& p, F visit) {
  NO_UNROLL for (int64 pack = gridThread(); pack < p.flatPacks; pack += gridThreads()) visit(Place<width, true>(p, pack));
  eachPack<width>(p, visit, p.flatPacks);
}

template <class Op, class T, int inputs, int width> DEVICE auto applyAt(const T (&in)[inputs][width], int j) {
  if constexpr (inputs == 1) return Op::apply(in[0][j]);
  else if constexpr (inputs == 2) return Op::apply(in[0][j], in[1][j]);
  else return Op::apply(in[0][j], in[1][j], in[2][j]);
}

// compute applies Op to the inputs, which are in the Computed type by then.
template <class Op, int inputs, class T> DEVICE void compute(const Map& p) {
  constexpr int width = packWidth<T>;
  eachPackOrFlat<width>(p, [](const auto& place) {
    Computed<T> in[inputs][width];
    UNROLL for (int i = 0; i < inputs; i++) place.template read<T>(1 + i, in[i]);
    place.template write<T>([&](int j) { return convert<T>(applyAt<Op>(in, j)); });
  });
}

// A Row is consecutive elements of a result and two inputs, whose packs need not line up.
struct Row {
  void* dst;
  const void *a, *b;
  int64 length;
};

// computeRow gives neighbouring elements to neighbouring threads, and each thread so many turns.
template <class Op, class T> DEVICE void computeRow(const Row& p) {
  constexpr int rowTurns = 8, hop = blockThreads;
  auto result = [](T a, T b) { return convert<T>(Op::apply(widen(a), widen(b))); };
  NO_UNROLL for (int64 i = int64(blockIdx.x) * (rowTurns * hop) + threadIdx.x; i < p.length; i += gridThreads() * rowTurns) {
    const T *const a = static_cast<const T*>(p.a) + i, *const b = static_cast<const T*>(p.b) + i;
    T* const dst = static_cast<T*>(p.dst) + i;
    if (p.length - i > (rowTurns - 1) * hop) {
      T x[rowTurns], y[rowTurns];
      UNROLL for (int j = 0; j < rowTurns; j++) x[j] = a[j * hop], y[j] = b[j * hop];
      UNROLL for (int j = 0; j < rowTurns; j++) dst[j * hop] = result(x[j], y[j]);
    } else {
      NO_UNROLL for (int j = 0; j < p.length - i; j += hop) dst[j] = result(a[j], b[j]);
    }
  }
}

#define COMPUTE_ROW(name, Op, T) KERNEL(name##_row_##T, Row) { computeRow<Op, T>(p); }
#define COMPUTE(name, Op, inputs, T) KERNEL(name##_##T, Map) { compute<Op, inputs, T>(p); }

// FLOAT_FUNCTION declares a kernel for each float type that maps x to the expression.
#define FLOAT_FUNCTION(name, expression)                                     \
  struct name##Function {                                                    \
    template <class T> static DEVICE T apply(T x) { return expression; }     \
  };                                                                         \
  EACH_FLOAT(COMPUTE, name, name##Function, 1)
