// What the parts of the stand-in driver share. One lock, taken by each function
// of the C interface, guards it all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace standin {

// The name, value and text of each CUresult in use.
#define STANDIN_RESULTS(X)                                                         \
  X(CUDA_SUCCESS, 0, "no error")                                                   \
  X(CUDA_ERROR_INVALID_VALUE, 1, "invalid argument")                               \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2, "out of memory")                                  \
  X(CUDA_ERROR_NOT_INITIALIZED, 3, "initialization error")                         \
  X(CUDA_ERROR_NO_DEVICE, 100, "no CUDA-capable device is detected")               \
  X(CUDA_ERROR_INVALID_DEVICE, 101, "invalid device ordinal")                      \
  X(CUDA_ERROR_INVALID_CONTEXT, 201, "invalid device context")                     \
  X(CUDA_ERROR_INVALID_PTX, 218, "the PTX could not be compiled")                  \
  X(CUDA_ERROR_INVALID_HANDLE, 400, "invalid resource handle")                     \
  X(CUDA_ERROR_NOT_FOUND, 500, "named symbol not found")                           \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700, "an illegal memory access was encountered")   \
  X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701, "too many resources requested")       \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702, "the launch timed out and was terminated")     \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715, "an illegal instruction was encountered") \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716, "misaligned address")                      \
  X(CUDA_ERROR_LAUNCH_FAILED, 719, "unspecified launch failure")

enum CUresult {
#define X(name, value, text) name = value,
  STANDIN_RESULTS(X)
#undef X
};

constexpr int kDevices = 2;
constexpr unsigned kMaxThreads = 1024;  // in a block
constexpr unsigned char kJunk = 0xa5;

// complain prints why the stand-in refuses something, and returns result.
CUresult complain(CUresult result, const char* format, ...) __attribute__((format(printf, 2, 3)));

// A Fault is thrown by PTX that cannot be compiled, and by a kernel that goes wrong.
struct Fault {
  CUresult result;
  std::string cause;
};

// A Region is device addresses, and the host's bytes that stand behind them.
struct Region {
  uint64_t address = 0, bytes = 0;
  char* storage = nullptr;

  bool holds(uint64_t first, uint64_t count) const { return first - address <= bytes && count <= bytes - (first - address); }
  char* at(uint64_t first) const { return storage + (first - address); }
};

// Device memory. Its addresses fault on the host, never touch, and are never used twice.
namespace memory {

uint64_t reserve(size_t bytes);               // addresses alone
uint64_t allocate(int device, size_t bytes);  // 0 if the host has no room
bool release(int device, uint64_t address);
size_t bytes_in_use(int device);
size_t allocations_in_use();

// find returns the device's last allocation that starts at or below address, or an empty region.
Region find(int device, uint64_t address);

}  // namespace memory
}  // namespace standin
