// Device memory. An allocation ends as near to a closed page as its alignment
// allows; the rest of its pages holds a pattern that is checked after each use.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <initializer_list>
#include <map>

#include "runtime.h"

namespace standin::memory {
namespace {

constexpr size_t kPage = 4096, kAlignment = 256;
constexpr unsigned char kGuard = 0xc3;

size_t round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

struct Allocation {
  int device;
  char *pages, *start, *end, *pages_end;  // a closed page lies on either side
  bool exposed;
  Allocation* next_exposed;
};

auto& allocations = *new std::map<uint64_t, Allocation>;  // by start; outlives exit
size_t in_use[kDevices];
Allocation* first_exposed;
int device_on_demand = -1;

// find counts an allocation's end as part of it.
Allocation* find(int device, uint64_t address) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  Allocation& a = std::prev(after)->second;
  return a.device == device && address <= uint64_t(a.end) ? &a : nullptr;
}

void protect(const Allocation& a, int access) {
  if (mprotect(a.pages, a.pages_end - a.pages, access) != 0) {
    perror("stand-in driver: mprotect");
    _exit(2);
  }
}

bool is_guard(const char* from, const char* to) {
  return from == to || (static_cast<unsigned char>(*from) == kGuard && memcmp(from, from + 1, to - from - 1) == 0);
}

struct sigaction earlier[NSIG];

void on_fault(int signal, siginfo_t* info, void* context) {
  const Kernel* kernel = running_kernel();
  if (!kernel) {
    if (earlier[signal].sa_flags & SA_SIGINFO) return earlier[signal].sa_sigaction(signal, info, context);
    sigaction(signal, &earlier[signal], nullptr);  // the fault recurs
    return;
  }
  Allocation* a = signal == SIGSEGV ? find(device_on_demand, uint64_t(info->si_addr)) : nullptr;
  if (a && !a->exposed) return expose(a->device, uint64_t(a->start));
  complain(CUDA_SUCCESS, "kernel %s, block %u, thread %u: %s at %p", kernel->name, blockIdx.x, threadIdx.x,
           signal == SIGSEGV ? "access out of bounds" : "integer division fault", info->si_addr);
  _exit(2);
}

}  // namespace

uint64_t allocate(int device, size_t bytes) {
  size_t length = round_up(bytes, kPage);
  void* mapped = mmap(nullptr, length + 2 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return 0;
  char *pages = static_cast<char*>(mapped) + kPage, *start = pages + length - round_up(bytes, kAlignment);
  Allocation a{device, pages, start, start + bytes, pages + length, false, nullptr};
  protect(a, PROT_READ | PROT_WRITE);
  memset(a.pages, kGuard, a.start - a.pages);
  memset(a.start, kJunk, bytes);
  memset(a.end, kGuard, a.pages_end - a.end);
  protect(a, PROT_NONE);
  allocations[uint64_t(start)] = a;
  in_use[device] += bytes;
  return uint64_t(start);
}

bool release(int device, uint64_t address) {
  Allocation* a = find(device, address);
  if (!a || uint64_t(a->start) != address) return false;
  munmap(a->pages - kPage, a->pages_end - a->pages + 2 * kPage);
  in_use[device] -= a->end - a->start;
  allocations.erase(address);
  return true;
}

size_t bytes_in_use(int device) { return in_use[device]; }
size_t allocations_in_use() { return allocations.size(); }

bool holds(int device, uint64_t address, size_t bytes) {
  Allocation* a = find(device, address);
  return a && bytes <= uint64_t(a->end) - address;
}

void expose(int device, uint64_t address) {
  Allocation* a = find(device, address);
  if (!a || a->exposed) return;
  protect(*a, PROT_READ | PROT_WRITE);
  a->exposed = true;
  a->next_exposed = first_exposed;
  first_exposed = a;
}

void expose_on_demand(int device) { device_on_demand = device; }

bool conceal() {
  bool intact = true;
  for (Allocation* a = first_exposed; a; a = a->next_exposed) {
    intact = intact && is_guard(a->pages, a->start) && is_guard(a->end, a->pages_end);
    protect(*a, PROT_NONE);
    a->exposed = false;
  }
  first_exposed = nullptr;
  device_on_demand = -1;
  return intact;
}

void catch_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;  // Go's runtime needs its own signal stack
  sigfillset(&action.sa_mask);
  for (int fault : {SIGSEGV, SIGFPE}) sigaction(fault, &action, &earlier[fault]);
}

}  // namespace standin::memory
