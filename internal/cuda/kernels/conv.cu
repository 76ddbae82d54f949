// One-dimensional convolutions. A group with many output channels is a matrix
// product of its weights and the input's windows. With few, as when it is
// depthwise, the taps slide over a stretch of the input in shared memory.
#include "product.cuh"

struct Signal {
  void* data;
  int64 batchStride, channelStride, stride;
};

struct Convolution {
  Signal dst, src;
  const void* weight;  // row-major
  const void* bias;    // or null
  int64 biasStride;
  int64 batches, length, groupInputs, stride, dilation, padLeft;
  Divisor channels, groupChannels;  // of the output
  Divisor outputs, taps;
  int64 tasks;

  // For sliding: a team of threads makes a span of one channel's outputs, from so many taps at a time.
  int64 teamThreads, span, stretchTaps;
  Divisor spans;
};

namespace {

template <class T> DEVICE const T* inputChannel(const Convolution& p, int64 batch, int64 channel) {
  return static_cast<const T*>(p.src.data) + batch * p.src.batchStride + channel * p.src.channelStride;
}

// sample returns a channel's element, or the padding's zero.
template <class T> DEVICE Computed<T> sample(const Convolution& p, const T* channel, int64 position) {
  return uint64(position) < uint64(p.length) ? widen(channel[position * p.src.stride]) : 0;
}

template <class T> DEVICE T biased(const Convolution& p, int64 channel, Computed<T> sum) {
  return convert<T>(p.bias ? sum + widen(static_cast<const T*>(p.bias)[channel * p.biasStride]) : sum);
}

// A Column is an output of a batch.
struct Column {
  int64 batch, output;

  DEVICE Column(const Convolution& p, int64 number) : batch(p.outputs.quotient(number)), output(number - batch * p.outputs.value) {}
};

// Windows is the factor with each Column, and a row for each tap of each input channel of a group.
// A thread keeps to one column, and goes down it without a division.
template <class T, int side> struct Windows {
  const Convolution& p;
  Course<side> course{false};
  int64 outer;
  // Huge dilations may wrap these, but only where nothing is read.
  uint64 origin, reach, offset;  // reach is from the position of tap 0 to that of the next
  uint64 reachHop, offsetHop;

  DEVICE Windows(const Convolution& p, int64 firstColumn, int64 firstChannel) : p(p), outer(p.batches * p.outputs.value - firstColumn) {
    auto locate = [&](int k, uint64& toTap, uint64& toElement) {
      const int64 channel = p.taps.quotient(k);
      toTap = (k - channel * p.taps.value) * uint64(p.dilation), toElement = channel * p.src.channelStride + toTap * p.src.stride;
    };
    const Column column(p, firstColumn + course.i);
    locate(course.k, reach, offset), locate(course.kHop, reachHop, offsetHop);
    origin = column.output * p.stride - p.padLeft;
    offset += column.batch * p.src.batchStride + firstChannel * p.src.channelStride + origin * p.src.stride;
  }

  DEVICE void read(T (&cells)[Course<side>::cells], int count) {
    const uint64 allTaps = p.taps.value * uint64(p.dilation), toNextChannel = p.src.channelStride - allTaps * p.src.stride;
    UNROLL for (int n = 0; n < course.cells; n++) {
      cells[n] = (n < count) & (origin + reach < uint64(p.length)) ? static_cast<const T*>(p.src.data)[offset] : T{};
      reach += reachHop, offset += offsetHop;
      if (reach >= allTaps) reach -= allTaps, offset += toNextChannel;
    }
  }
};

// A task is a tile. Neighbouring tasks share their windows, and so the cache.
template <int rows, class T> DEVICE void multiply(const Convolution& p) {
  using Tile = ProductTile<T, rows>;
  int64 columns = p.batches * p.outputs.value, inner = p.groupInputs * p.taps.value;
  int64 across = (columns + Tile::cols - 1) / Tile::cols, down = (p.groupChannels.value + rows - 1) / rows;
  for (int64 task = blockIdx.x; task < p.tasks; task += gridDim.x) {
    int64 row = task % down * rows, column = task / down % across * Tile::cols, group = task / down / across;
    int64 channel = group * p.groupChannels.value + row;
    Factor<T, rows> weights(static_cast<const T*>(p.weight) + channel * inner, p.groupChannels.value - row, inner, 1);
    Tile product(weights, Windows<T, Tile::cols>(p, column, group * p.groupInputs), inner);

    int64 at[threadCols];
    UNROLL for (int j = 0; j < threadCols; j++) {
      const Column own(p, column + product.col + j);
      at[j] = own.batch * p.dst.batchStride + own.output * p.dst.stride;
    }
    product.store(static_cast<T*>(p.dst.data) + channel * p.dst.channelStride, p.dst.channelStride, weights.outer, at,
                  int(lesser<int64>(threadCols, columns - column - product.col)), [&](int i, Computed<T> sum) { return biased<T>(p, channel + i, sum); });
  }
}

// A thread makes slideOutputs outputs, and brings slideRoom elements of shared
// memory to its team. That number is odd, so that small teams use different banks.
constexpr int slideOutputs = 4, slideRoom = 15;

// loadStretch has a team read len positions from origin on, in packs that start
// at aligned addresses however the stretch lies.
template <class T>
DEVICE void loadStretch(const Convolution& p, Computed<T>* stretch, const T* channel, int64 origin, int len, int turn) {
  constexpr int width = packWidth<T>;
  int skew = int((uint64(channel) / sizeof(T) + origin) % width);
  NO_UNROLL for (int i = turn * width - skew; i < len; i += int(p.teamThreads) * width) {
    int64 position = origin + i;
    Computed<T> values[width];
    if (position >= 0 && position + width <= p.length) {
      auto pack = loadPack<width>(channel + position * p.src.stride, p.src.stride, width);
      UNROLL for (int j = 0; j < width; j++) values[j] = widen(pack.at[j]);
    } else {
      UNROLL for (int j = 0; j < width; j++) values[j] = sample(p, channel, position + j);
    }
    UNROLL for (int j = 0; j < width; j++) {
      if (uint32(i + j) < uint32(len)) stretch[i + j] = values[j];
    }
  }
}

// A task is a span.
template <class T> DEVICE void slide(const Convolution& p) {
  __shared__ Computed<T> stretches[blockThreads * slideRoom];
  int team = int(p.teamThreads), turn = threadIdx.x % team, teams = blockThreads / team;
  Computed<T>* stretch = stretches + (threadIdx.x - turn) * slideRoom;

  for (int64 firstTask = int64(blockIdx.x) * teams; firstTask < p.tasks; firstTask += int64(gridDim.x) * teams) {
    // A spare team repeats the last task, to keep to the barriers, and stores nothing.
    int64 own = firstTask + threadIdx.x / team, task = lesser(own, p.tasks - 1);
    int64 row = p.spans.quotient(task), first = (task - row * p.spans.value) * p.span;
    int64 batch = p.channels.quotient(row), channel = row - batch * p.channels.value;
    int64 firstInput = p.groupChannels.quotient(channel) * p.groupInputs;
    int span = int(lesser(p.span, p.outputs.value - first));
    const T* weight = static_cast<const T*>(p.weight) + channel * p.groupInputs * p.taps.value;

    int starts[slideOutputs];
    UNROLL for (int i = 0; i < slideOutputs; i++) starts[i] = int(lesser(turn + i * team, span - 1) * p.stride);
    Computed<T> sums[slideOutputs] = {};
    NO_UNROLL for (int64 input = 0; input < p.groupInputs; input++) {
      NO_UNROLL for (int64 done = 0; done < p.taps.value; done += p.stretchTaps) {
        int taps = int(lesser(p.stretchTaps, p.taps.value - done)), len = int((span - 1) * p.stride + (taps - 1) * p.dilation + 1);
        int64 origin = first * p.stride - p.padLeft + done * p.dilation;
        loadStretch(p, stretch, inputChannel<T>(p, batch, firstInput + input), origin, len, turn);
        __syncthreads();
        NO_UNROLL for (int tap = 0; tap < taps; tap++) {
          auto w = widen(*weight++);
          UNROLL for (int i = 0; i < slideOutputs; i++) sums[i] = multiplyAdd(w, stretch[starts[i] + int(tap * p.dilation)], sums[i]);
        }
        __syncthreads();
      }
    }
    T* out = static_cast<T*>(p.dst.data) + batch * p.dst.batchStride + channel * p.dst.channelStride + first * p.dst.stride;
    UNROLL for (int i = 0; i < slideOutputs; i++) {
      if (own == task && turn + i * team < span) out[(turn + i * team) * p.dst.stride] = biased<T>(p, channel, sums[i]);
    }
  }
}

}  // namespace

#define MULTIPLY(rows, T) KERNEL(tile##rows##_##T, Convolution) { multiply<rows, T>(p); }
#define SLIDE(name, T) KERNEL(name##_##T, Convolution) { slide<T>(p); }

EACH_FLOAT(MULTIPLY, 64)
EACH_FLOAT(MULTIPLY, 16)
EACH_FLOAT(SLIDE, slide)
