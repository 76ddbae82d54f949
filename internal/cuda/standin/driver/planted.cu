// Kernels with planted bugs, which show what the stand-in catches.

struct Planted {
  long long* out;
  long long argument;
};

// Reverses each block's thread numbers. Argument 0 leaves out the barrier.
KERNEL(planted_reverse, Planted) {
  __shared__ long long numbers[256];
  long long first = blockIdx.x * blockDim.x;
  numbers[threadIdx.x] = first + threadIdx.x;
  if (p.argument) __syncthreads();
  p.out[first + threadIdx.x] = numbers[blockDim.x - 1 - threadIdx.x];
}

KERNEL(planted_write, Planted) { p.out[p.argument] = 1; }

KERNEL(planted_vector, Planted) { STANDIN_CHECK_ALIGNED(p.out + p.argument, 16); }

// Records, after the counter in out[0], the order in which threads run.
KERNEL(planted_order, Planted) { p.out[1 + atomicAdd(p.out, 1)] = blockIdx.x * blockDim.x + threadIdx.x; }

// Each block waits for the one before it. Argument 0 numbers them by blockIdx,
// which a card need not start in order, and not by the counter in out[0].
KERNEL(planted_chain, Planted) {
  long long tile = p.argument ? atomicAdd(p.out, 1) : blockIdx.x;
  volatile long long* done = p.out + 1;
  __threadfence();
  while (tile > 0 && !done[tile - 1]) __nanosleep(1);
  done[tile] = 1;
}

// Half of the warp shuffles with the full mask, while the rest wait at a barrier.
KERNEL(planted_divergence, Planted) {
  if (threadIdx.x < 16) p.out[0] = __shfl_down_sync(~0u, p.argument, 1);
  __syncthreads();
}

// Writes what each warp and block primitive gives one thread.
KERNEL(planted_primitives, Planted) {
  long long t = threadIdx.x, *out = p.out + 4 * t;
  out[0] = __shfl_down_sync(~0u, int(t), 3);
  out[1] = __shfl_down_sync(~0u, double(t), 16);
  out[2] = __ballot_sync(t & 16 ? 0xffff0000 : 0xffff, t & 1);
  out[3] = __syncthreads_or(t == 40) + 2 * __syncthreads_or(0);
}
