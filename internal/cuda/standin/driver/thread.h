// What a kernel's thread may ask of the scheduler.
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace standin {

constexpr int kWarp = 32;

// A Kernel adds itself to a list when the library is loaded.
struct Kernel {
  Kernel(const char* family, const char* name, size_t parameter_bytes, void (*run)(const void*));

  const char *family, *name;
  size_t parameter_bytes;
  void (*run)(const void* parameter);
  const Kernel* next;
};
extern const Kernel* first_kernel;

// These describe the one thread that is running.
struct Index { unsigned x, y, z; };
extern Index threadIdx, blockIdx, blockDim, gridDim;

// barrier waits for the block's live threads, and tells whether any passed true.
bool barrier(bool predicate);

// exchange and vote wait for the live lanes in mask. The first gives the value
// that the source lane passed, and the second the lanes that passed true.
uint64_t exchange(unsigned mask, uint64_t value, int source);
unsigned vote(unsigned mask, bool predicate);

// fence may let other blocks run, and sleep does.
void fence();
void sleep();

// misaligned ends the launch with a fault.
[[noreturn]] void misaligned(const void* pointer, size_t bytes);

}  // namespace standin
#pragma GCC visibility pop
