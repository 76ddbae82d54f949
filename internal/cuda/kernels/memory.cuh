// Finding elements in strided storage, and moving them 16 bytes at a time.
#pragma once

// A Divisor divides by a multiplication, as a card has no division instruction.
struct Divisor {
  int64 value;
  uint64 magic;
  int64 shift;

  DEVICE int64 quotient(int64 n) const { return int64((__umul64hi(n, magic) + n) >> shift); }
};

constexpr int maxLoops = 32;

// A Nest is a set of nested loops, innermost first, over several operands.
template <int operands> struct Nest {
  struct Loop {
    Divisor len;
    int64 stride[operands];
  };

  int64 depth;
  Loop loop[maxLoops];

  // move adds to at where the first n operands are in run k of loops [from, to).
  template <int n> DEVICE void move(int64 (&at)[n], int64 k, int from, int to) const {
    NO_UNROLL for (int i = from; i < to; i++) {
      int64 outer = i + 1 < to ? loop[i].len.quotient(k) : 0, turn = k - outer * loop[i].len.value;
      UNROLL for (int j = 0; j < n; j++) at[j] += turn * loop[i].stride[j];
      k = outer;
    }
  }

  template <int n> DEVICE void move(int64 (&at)[n], int64 k) const { move(at, k, 0, int(depth)); }
};

// An address in shared memory may be held as a number, which spares each use a multiplication.
DEVICE int sharedAddress(const void* place) { return int(__cvta_generic_to_shared(place)); }
template <class T> DEVICE T& sharedAt(int address) { return *static_cast<T*>(__cvta_shared_to_generic(address)); }

// The widest access that a thread can make, and the elements that fill it.
constexpr int packBytes = 16;
template <class A, class B = A> constexpr int packWidth = packBytes / (sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B));

template <class T, int width> struct Pack { T at[width]; };

template <class T, int width> DEVICE Pack<T, width> reversed(const Pack<T, width>& pack) {
  Pack<T, width> result;
  UNROLL for (int i = 0; i < width; i++) result.at[i] = pack.at[width - 1 - i];
  return result;
}

// Whatever it holds, a pack crosses the bus as words, which makes it one instruction for 16 bytes.
template <int bytes> struct WordsOf { using Type = Pack<uint4, bytes / packBytes>; };
template <> struct WordsOf<2> { using Type = uint16; };
template <> struct WordsOf<4> { using Type = uint32; };
template <> struct WordsOf<8> { using Type = uint2; };
template <> struct WordsOf<16> { using Type = uint4; };
template <int bytes> using Words = typename WordsOf<bytes>::Type;

template <int width, class T> DEVICE bool isAligned(const T* first) { return uint64(first) % (sizeof(T) * width) == 0; }

template <int width, class T> DEVICE Pack<T, width> loadAligned(const T* first) {
  if constexpr (width == 1) {
    return {*first};
  } else {
    auto words = *reinterpret_cast<const Words<sizeof(T) * width>*>(first);
    Pack<T, width> pack;
    memcpy(&pack, &words, sizeof pack);
    return pack;
  }
}

// loadReadOnly is loadAligned through the cache for what no thread of the launch writes.
template <int width, class T> DEVICE Pack<T, width> loadReadOnly(const T* first) {
  auto word = __ldg(reinterpret_cast<const Words<sizeof(T) * width>*>(first));
  Pack<T, width> pack;
  memcpy(&pack, &word, sizeof pack);
  return pack;
}

template <int width, class T> DEVICE void storeAligned(T* first, const Pack<T, width>& pack) {
  if constexpr (width == 1) {
    *first = pack.at[0];
  } else {
    Words<sizeof(T) * width> words;
    memcpy(&words, &pack, sizeof pack);
    *reinterpret_cast<decltype(words)*>(first) = words;
  }
}

// storeGlobal is storeAligned for global memory. The compiler may split a plain
// store whose alignment it loses track of, but not this one.
template <int width, class T> DEVICE void storeGlobal(T* first, const Pack<T, width>& pack) {
  Words<sizeof(T) * width> words;
  memcpy(&words, &pack, sizeof pack);
  __stwb(reinterpret_cast<decltype(words)*>(first), words);
}

// loadPack reads count elements, at least one, and repeats the last to fill the pack.
template <int width, class T> DEVICE Pack<T, width> loadPack(const T* first, int64 stride, int count) {
  if (stride == 1 && count == width && isAligned<width>(first)) return loadAligned<width>(first);
  Pack<T, width> pack;
  UNROLL for (int i = 0; i < width; i++) pack.at[i] = first[lesser(i, count - 1) * stride];
  return pack;
}

template <int width, class T> DEVICE void storePack(T* first, int64 stride, int count, const Pack<T, width>& pack) {
  if (stride == 1 && count == width && isAligned<width>(first)) return storeAligned(first, pack);
  UNROLL for (int i = 0; i < width; i++) {
    if (i < count) first[i * stride] = pack.at[i];
  }
}

// eachPackOfRow strides over the packs of a row of elements, and gives each with its start and its count.
template <int width, class T, class F> DEVICE void eachPackOfRow(const T* row, int64 length, F visit) {
  eachIndex((length + width - 1) / width, [&](int64 k) {
    int count = lesser<int64>(width, length - k * width);
    visit(loadPack<width>(row + k * width, 1, count), k * width, count);
  });
}

// loadBits returns count bits of a mask, from 1 to 64, the first lowest.
DEVICE uint64 loadBits(const void* mask, int64 first, int64 stride, int count) {
  const uint64* words = static_cast<const uint64*>(mask);
  const bool backward = stride == -1;
  if (backward) first -= count - 1;
  int shift = first & 63;
  uint64 bits = words[first >> 6] >> shift;
  if (stride == 0) {
    bits = -(bits & 1);
  } else if (stride != 1 && !backward) {
    bits &= 1;
    NO_UNROLL for (int i = 1; i < count; i++) {
      first += stride;
      bits |= (words[first >> 6] >> (first & 63) & 1) << i;
    }
  } else if (shift + count > 64) {
    bits |= words[(first >> 6) + 1] << (64 - shift);
  }
  return backward ? __brevll(bits) >> (64 - count) : bits & ~0ull >> (64 - count);
}
