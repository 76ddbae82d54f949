// Runs a grid. A block's threads are fibers on one OS thread, a few blocks are
// resident at once, and one thread runs at a time, in a seeded random order.
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <initializer_list>
#include <numeric>

#include "runtime.h"

// standin_switch saves the caller's registers and stack in *from and resumes
// to. Unlike swapcontext it makes no system call.
extern "C" __attribute__((visibility("hidden"))) void standin_switch(void** from, void* to);
asm(R"(
  .pushsection .text
  .type standin_switch, @function
standin_switch:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");

namespace standin {

Index threadIdx, blockIdx, blockDim, gridDim;
const Kernel* first_kernel;

Kernel::Kernel(const char* family, const char* name, size_t parameter_bytes, void (*run)(const void*))
    : family(family), name(name), parameter_bytes(parameter_bytes), run(run), next(first_kernel) {
  first_kernel = this;
}

namespace {

constexpr int kSavedRegisters = 6;
constexpr int kResidentBlocks = 4;
constexpr size_t kPage = 4096, kStackBytes = 17 * kPage;  // the lowest page is a guard

// The odds, as one in so many, of a change after a warp's turn. Long turns let
// a warp get far ahead, which is what shows a missing barrier.
constexpr unsigned kOddsOfOtherWarp = 8, kOddsOfOtherBlock = 64, kOddsOfOtherBlockAtFence = 2;

// A launch is stuck when it sleeps this often with no block ending. Look-back
// among four blocks sleeps a few dozen times.
constexpr unsigned kSleepLimit = 20000;

enum class Meeting : uint8_t { kExchange, kVote };

// Each of a warp's masks has a bit for each lane.
struct Warp {
  unsigned live, ready, meeting;  // a live lane that is neither waits at the barrier
  unsigned started;
  void* stack[kWarp];
  Meeting kind[kWarp];
  unsigned mask[kWarp];    // the lanes that a lane waits for, and then those it met
  unsigned votes[kWarp];
  uint64_t offered[kWarp], shown[kWarp];
};

struct Worker {
  pthread_t thread;
  sem_t turn;
  bool busy;  // it has a block
  char* stacks;
  unsigned guarded;  // how many stacks have their guard page
  void* scheduler;
  Warp warps[kMaxThreads / kWarp];
  bool any_arriving, any_passed;  // the predicates of the next barrier and of the last
};

struct Launch {
  const Kernel* kernel;
  const void* parameter;
  uint64_t random;
  unsigned begun, step, first;  // block number i is (first + i*step) % grid
  unsigned sleeps;
  CUresult result;
};

// A Turn runs each of a warp's ready lanes until it has to wait.
struct Turn {
  Warp* warp;
  unsigned first_thread, left, lane, step;
  unsigned odds_of_other_block;
};

Worker workers[kResidentBlocks];
Worker* worker;  // whose turn it is
sem_t launch_over;
Launch launch;
Turn turn;

// below returns a number in [0, n), from SplitMix64.
unsigned below(unsigned n) {
  uint64_t z = launch.random += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return ((z ^ z >> 31) >> 32) * n >> 32;
}

unsigned random_bit(unsigned bits) {
  for (unsigned skip = below(__builtin_popcount(bits)); skip > 0; skip--) bits &= bits - 1;
  return __builtin_ctz(bits);
}

void wait_for(sem_t* semaphore) {
  while (sem_wait(semaphore) != 0) {}
}

void fail(CUresult result, const char* what) {
  launch.result = complain(result, "kernel %s, block %u: %s", launch.kernel->name, blockIdx.x, what);
}

void thread_main();

void* new_stack(unsigned thread) {
  for (; worker->guarded <= thread; worker->guarded++) {
    mprotect(worker->stacks + worker->guarded * kStackBytes, kPage, PROT_NONE);
  }
  // Staggered, so that the tops do not share cache sets.
  void** top = reinterpret_cast<void**>(worker->stacks + (thread + 1) * kStackBytes - thread * 320 % kPage);
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(thread_main);
  return top - 2 - kSavedRegisters;
}

// pass_on goes straight to the turn's next lane, or else to the scheduler.
void pass_on(void** from) {
  if (turn.left == 0) return standin_switch(from, worker->scheduler);
  do turn.lane = (turn.lane + turn.step) % kWarp;
  while (!(turn.left >> turn.lane & 1));
  Warp& warp = *turn.warp;
  unsigned bit = 1u << turn.lane;
  turn.left &= ~bit;
  threadIdx.x = turn.first_thread + turn.lane;
  if (!(warp.started & bit)) {
    warp.started |= bit;
    warp.stack[turn.lane] = new_stack(threadIdx.x);
  }
  standin_switch(from, warp.stack[turn.lane]);
}

void suspend() { pass_on(&turn.warp->stack[turn.lane]); }

void wait_unready() {
  turn.warp->ready &= ~(1u << turn.lane);
  suspend();
}

void thread_main() {
  launch.kernel->run(launch.parameter);
  turn.warp->live &= ~(1u << turn.lane);
  wait_unready();
}

[[noreturn]] void abandon(CUresult result, const char* what) {
  fail(result, what);
  turn.left = 0;
  suspend();
  abort();
}

void meet(Meeting kind, unsigned mask, uint64_t value) {
  Warp& warp = *turn.warp;
  unsigned lane = turn.lane;
  if (!(mask >> lane & 1)) abandon(CUDA_ERROR_ILLEGAL_INSTRUCTION, "a lane is not in its own mask");
  warp.kind[lane] = kind;
  warp.mask[lane] = mask;
  warp.offered[lane] = value;
  warp.meeting |= 1u << lane;
  wait_unready();
}

// settle readies each group of lanes that have all come to the same meeting.
void settle(Warp& warp) {
  for (unsigned rest = warp.meeting; rest != 0;) {
    unsigned leader = __builtin_ctz(rest), group = warp.mask[leader] & warp.live, votes = 0;
    bool complete = (group & ~warp.meeting) == 0;
    for (unsigned bits = group; bits != 0 && complete; bits &= bits - 1) {
      unsigned lane = __builtin_ctz(bits);
      complete = warp.mask[lane] == warp.mask[leader] && warp.kind[lane] == warp.kind[leader];
      votes |= unsigned(warp.offered[lane] & 1) << lane;
    }
    rest &= ~(complete ? group : 1u << leader);
    if (!complete) continue;
    for (unsigned bits = group; bits != 0; bits &= bits - 1) {
      unsigned lane = __builtin_ctz(bits);
      warp.shown[lane] = warp.offered[lane];
      warp.mask[lane] = group;
      warp.votes[lane] = votes;
    }
    warp.meeting &= ~group;
    warp.ready |= group;
  }
}

// open_barrier is called when no thread is ready. It returns the warps that go on.
unsigned open_barrier(unsigned warps) {
  unsigned ready = 0;
  for (unsigned i = 0; i < warps; i++) {
    Warp& warp = worker->warps[i];
    if (warp.meeting != 0) {
      fail(CUDA_ERROR_LAUNCH_TIMEOUT, "a shuffle or vote waits for lanes that never come");
      return 0;
    }
    warp.ready = warp.live;
    ready |= unsigned(warp.live != 0) << i;
  }
  worker->any_passed = worker->any_arriving;
  worker->any_arriving = false;
  return ready;
}

bool blocks_remain() { return launch.begun < gridDim.x && launch.result == CUDA_SUCCESS; }

// pick returns a worker that has something to do, or null.
Worker* pick() {
  unsigned able = 0;
  for (int i = 0; i < kResidentBlocks; i++) able |= unsigned(workers[i].busy || blocks_remain()) << i;
  return able ? &workers[random_bit(able)] : nullptr;
}

// hand_over lets any worker run, and returns when it is this one's turn again.
void hand_over() {
  Worker *self = worker, *next = pick();
  if (next == self) return;
  sem_post(next ? &next->turn : &launch_over);
  wait_for(&self->turn);
  worker = self;
}

void run_block(unsigned block) {
  unsigned warps = (blockDim.x + kWarp - 1) / kWarp;
  for (unsigned i = 0; i < warps; i++) {
    Warp& warp = worker->warps[i];
    unsigned threads = blockDim.x - i * kWarp;
    warp.live = threads >= kWarp ? ~0u : (1u << threads) - 1;
    warp.meeting = warp.started = 0;
  }
  worker->any_arriving = false;
  unsigned ready = open_barrier(warps), i = random_bit(ready);
  while (ready != 0 && launch.result == CUDA_SUCCESS) {
    if (!(ready >> i & 1) || below(kOddsOfOtherWarp) == 0) i = random_bit(ready);
    Warp& warp = worker->warps[i];
    blockIdx.x = block;
    turn = {&warp, i * kWarp, warp.ready, below(kWarp), below(kWarp) | 1, kOddsOfOtherBlock};
    pass_on(&worker->scheduler);
    settle(warp);
    if (warp.ready == 0) ready &= ~(1u << i);
    if (ready == 0) ready = open_barrier(warps);
    if (turn.odds_of_other_block == 1 && ++launch.sleeps > kSleepLimit) {
      fail(CUDA_ERROR_LAUNCH_TIMEOUT, "it waits for something that no resident block does");
    }
    if (below(turn.odds_of_other_block) == 0) hand_over();
  }
  launch.sleeps = 0;
}

thread_local volatile char own_storage;

// fill_shared puts junk in the calling thread's copy of every __shared__
// variable. Later blocks find what earlier ones left, as on a card.
void fill_shared() {
  own_storage = 0;  // makes the loader allocate it
  dl_iterate_phdr([](dl_phdr_info* library, size_t, void*) {
    for (int i = 0; i < library->dlpi_phnum && library->dlpi_tls_data; i++) {
      size_t bytes = library->dlpi_phdr[i].p_memsz;
      if (library->dlpi_phdr[i].p_type == PT_TLS && uintptr_t(&own_storage) - uintptr_t(library->dlpi_tls_data) < bytes) {
        memset(library->dlpi_tls_data, kJunk, bytes);
      }
    }
    return 0;
  }, nullptr);
}

void* worker_main(void* self) {
  stack_t for_signals{malloc(kStackBytes), 0, kStackBytes};
  sigaltstack(&for_signals, nullptr);
  fill_shared();
  wait_for(&static_cast<Worker*>(self)->turn);
  for (worker = static_cast<Worker*>(self);; hand_over()) {
    worker->busy = true;
    run_block((launch.first + uint64_t(launch.begun++) * launch.step) % gridDim.x);
    worker->busy = false;
  }
}

bool start_workers() {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGFPE}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  bool started = sem_init(&launch_over, 0, 0) == 0;
  for (Worker& w : workers) {
    void* stacks = mmap(nullptr, kMaxThreads * kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    w.stacks = static_cast<char*>(stacks);
    started = started && stacks != MAP_FAILED && sem_init(&w.turn, 0, 0) == 0 &&
              pthread_create(&w.thread, nullptr, worker_main, &w) == 0;
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started;
}

}  // namespace

CUresult run_grid(const Kernel& kernel, unsigned grid, unsigned block, const void* parameter, uint64_t seed) {
  static const bool started = start_workers();
  if (!started) return complain(CUDA_ERROR_LAUNCH_FAILED, "cannot start the threads that run blocks");
  gridDim = {grid, 1, 1};
  blockDim = {block, 1, 1};
  launch = {&kernel, parameter, seed, 0, 0, 0, 0, CUDA_SUCCESS};
  launch.first = below(grid);
  do launch.step = 1 + below(grid);
  while (std::gcd(launch.step, grid) != 1);
  sem_post(&pick()->turn);
  wait_for(&launch_over);
  worker = nullptr;
  return launch.result;
}

const Kernel* running_kernel() {
  const Worker* current = worker;
  return current && pthread_equal(current->thread, pthread_self()) ? launch.kernel : nullptr;
}

bool barrier(bool predicate) {
  worker->any_arriving |= predicate;
  wait_unready();
  return worker->any_passed;
}

uint64_t exchange(unsigned mask, uint64_t value, int source) {
  meet(Meeting::kExchange, mask, value);
  bool took_part = turn.warp->mask[turn.lane] >> source & 1;
  return took_part ? turn.warp->shown[source] : kJunk * 0x0101010101010101u;
}

unsigned vote(unsigned mask, bool predicate) {
  meet(Meeting::kVote, mask, predicate);
  return turn.warp->votes[turn.lane];
}

void fence() {
  if (turn.odds_of_other_block > kOddsOfOtherBlockAtFence) turn.odds_of_other_block = kOddsOfOtherBlockAtFence;
  suspend();
}

void sleep() {
  turn.odds_of_other_block = 1;
  suspend();
}

void misaligned(const void* pointer, size_t bytes) {
  complain(CUDA_SUCCESS, "%p is not aligned for an access of %zu bytes", pointer, bytes);
  abandon(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access");
}

}  // namespace standin
