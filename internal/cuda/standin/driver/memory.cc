// Device memory.
#include <cstdlib>
#include <cstring>
#include <map>

#include "runtime.h"

namespace standin::memory {
namespace {

constexpr uint64_t kAlignment = 256, kGap = 1 << 20;

uint64_t unused_address = uint64_t(1) << 56;  // above those that amd64 can map

struct Heap {
  std::map<uint64_t, Region> regions;  // by address
  size_t bytes = 0;
};
Heap* const heaps = new Heap[kDevices];  // outlives exit, as other threads may

}  // namespace

uint64_t reserve(size_t bytes) {
  uint64_t address = unused_address;
  unused_address += (bytes / kAlignment + 1) * kAlignment + kGap;
  return address;
}

uint64_t allocate(int device, size_t bytes) {
  char* storage = static_cast<char*>(malloc(bytes));
  if (!storage) return 0;
  memset(storage, kJunk, bytes);
  uint64_t address = reserve(bytes);
  heaps[device].regions[address] = {address, bytes, storage};
  heaps[device].bytes += bytes;
  return address;
}

bool release(int device, uint64_t address) {
  auto entry = heaps[device].regions.extract(address);
  if (!entry) return false;
  free(entry.mapped().storage);
  heaps[device].bytes -= entry.mapped().bytes;
  return true;
}

size_t bytes_in_use(int device) { return heaps[device].bytes; }

size_t allocations_in_use() {
  size_t count = 0;
  for (int device = 0; device < kDevices; device++) count += heaps[device].regions.size();
  return count;
}

Region find(int device, uint64_t address) {
  auto after = heaps[device].regions.upper_bound(address);
  return after == heaps[device].regions.begin() ? Region{} : std::prev(after)->second;
}

}  // namespace standin::memory
