// One-dimensional convolutions. A group with many output channels is a matrix
// product of its weights and the input's windows. With few, as when it is
// depthwise, the taps slide over a stretch of the input in shared memory.
#include "prelude.cuh"

#include "memory.cuh"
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

template <class T> DEVICE void store(const Convolution& p, int64 batch, int64 channel, int64 output, Computed<T> sum) {
  if (p.bias) sum += widen(static_cast<const T*>(p.bias)[channel * p.biasStride]);
  static_cast<T*>(p.dst.data)[batch * p.dst.batchStride + channel * p.dst.channelStride + output * p.dst.stride] = convert<T>(sum);
}

// Windows is the factor with a column for each output of each batch, and a row
// for each tap of each input channel of a group.
template <class T> struct Windows {
  const Convolution& p;
  int64 firstColumn, firstChannel;

  DEVICE bool byInner() const { return false; }

  DEVICE Computed<T> at(int i, int64 k) const {
    int64 batch = p.outputs.quotient(firstColumn + i), output = firstColumn + i - batch * p.outputs.value;
    int64 channel = p.taps.quotient(k), tap = k - channel * p.taps.value;
    if (batch >= p.batches) return 0;
    return sample(p, inputChannel<T>(p, batch, firstChannel + channel), output * p.stride - p.padLeft + tap * p.dilation);
  }
};

// A task is a tile. Neighbouring tasks share their windows, and so the cache.
template <int rows, class T> DEVICE void multiply(const Convolution& p) {
  using Tile = ProductTile<Computed<T>, rows>;
  int64 columns = p.batches * p.outputs.value, inner = p.groupInputs * p.taps.value;
  int64 across = (columns + Tile::cols - 1) / Tile::cols, down = (p.groupChannels.value + rows - 1) / rows;
  for (int64 task = blockIdx.x; task < p.tasks; task += gridDim.x) {
    int64 row = task % down * rows, column = task / down % across * Tile::cols, group = task / down / across;
    int64 channel = group * p.groupChannels.value + row;
    Factor<T> weights = {static_cast<const T*>(p.weight) + channel * inner, p.groupChannels.value - row, inner, 1};
    Windows<T> windows = {p, column, group * p.groupInputs};
    Tile(weights, windows, inner).each(weights.outer, columns - column, [&](int i, int j, Computed<T> sum) {
      int64 batch = p.outputs.quotient(column + j);
      store<T>(p, batch, channel + i, column + j - batch * p.outputs.value, sum);
    });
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
    UNROLL for (int i = 0; i < slideOutputs; i++) {
      if (own == task && turn + i * team < span) store<T>(p, batch, channel, first + turn + i * team, sums[i]);
    }
  }
}

}  // namespace

#define MULTIPLY(rows, T) KERNEL(tile##rows##_##T, Convolution) { multiply<rows, T>(p); }
#define SLIDE(name, T) KERNEL(name##_##T, Convolution) { slide<T>(p); }

EACH_FLOAT(MULTIPLY, 64)
EACH_FLOAT(MULTIPLY, 16)
EACH_FLOAT(SLIDE, slide)
