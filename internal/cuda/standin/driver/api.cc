// The driver's C interface, and a few functions for tests. Work waits
// in its stream until something synchronises.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "machine.h"

#define API extern "C" __attribute__((visibility("default")))

using namespace standin;

CUresult standin::complain(CUresult result, const char* format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(stderr, "stand-in driver: %s\n", text);
  return result;
}

namespace {

constexpr int64_t kMemory = int64_t(4) << 30, kVersion = 12010;
constexpr size_t kQueueLimit = 1024, kMaxParameterBytes = 4096, kMaxNesting = 16;
constexpr unsigned kMaxGrid = 0x7fffffff;

struct Context {
  int device;
  int users;
  CUresult fault;  // lasts for the process, as on a card
};

using Work = std::function<CUresult()>;

struct Stream {
  Context* context;
  bool blocking;  // the null stream waits for it
  std::deque<Work> queue;
};

// A Mark is a place in a stream's queue.
struct Mark {
  Stream* stream = nullptr;
  std::shared_ptr<bool> is_passed;
};

struct Event {
  Context* context;
  Mark mark;  // of the last record
};

struct Function {
  Context* context;
  const Kernel* kernel;
};

struct Module {
  Context* context;
  std::map<std::string_view, Function> functions;
};

struct Driver {
  std::mutex lock;
  bool started = false;
  Context contexts[kDevices] = {{0, 0, CUDA_SUCCESS}, {1, 0, CUDA_SUCCESS}};
  std::set<Stream*> streams;
  std::set<Event*> events;
  std::set<void*> pinned;
  std::set<Module*> modules;
  std::set<Function*> functions;
  std::map<std::string, Program> programs;  // by their text, since tests load the same ones again and again
  std::condition_variable_any setting_changed;
  // Counters, and settings that package cudatest documents.
  std::map<std::string_view, int64_t> values = {
      {"uploads", 0}, {"downloads", 0}, {"allocations", 0}, {"launches", 0}, {"module loads", 0}, {"waits", 0},
      {"instructions", 0}, {"sectors", 0}, {"barriers", 0}, {"fences", 0}, {"held calls", 0},
      {"seed", 1}, {"resident blocks", 4}, {"counting", 0}, {"skew", 0}, {"version", kVersion}, {"memory", kMemory}, {"spill", 0},
      {"hold module loads", 0}, {"hold frees", 0}, {"refuse allocation", 0}, {"refuse launch", 0}, {"fault launch", 0}};
  // The launch with the most instructions since a test last asked.
  const Kernel* busiest = nullptr;
  int64_t busiest_instructions = 0;
};
Driver& driver = *new Driver;  // outlives exit, as other threads may

// The contexts that are current on this thread.
thread_local Context* nest[kMaxNesting];
thread_local size_t depth;

// due counts down a request for a failure, and tells whether this is the call.
bool due(std::string_view request) {
  int64_t& left = driver.values.at(request);
  return left > 0 && --left == 0;
}

template <class F>
CUresult started(F call) {
  std::lock_guard guard(driver.lock);
  return driver.started ? call() : CUDA_ERROR_NOT_INITIALIZED;
}

template <class F>
CUresult on_device(int device, F call) {
  return started([&] { return device < 0 || device >= kDevices ? CUDA_ERROR_INVALID_DEVICE : call(driver.contexts[device]); });
}

bool is_active(const Context* context) {
  for (const Context& c : driver.contexts) {
    if (&c == context) return c.users > 0;
  }
  return false;
}

// in_context runs call even after a fault, and then reports that.
template <class F>
CUresult in_context(F call) {
  return started([&] {
    if (depth == 0 || !is_active(nest[depth - 1])) return CUDA_ERROR_INVALID_CONTEXT;
    Context& context = *nest[depth - 1];
    CUresult result = call(context);
    return context.fault ? context.fault : result;
  });
}

template <class F>
CUresult in_sound_context(F call) {
  return in_context([&](Context& context) { return context.fault ? context.fault : call(context); });
}

template <class T>
bool belongs(const std::set<T*>& all, T* handle, const Context& context) {
  return all.count(handle) && handle->context == &context;
}

void perform(Context& context, const Work& work) {
  if (!context.fault) context.fault = work();
}

void drain(Stream& stream, size_t leave = 0) {
  for (; stream.queue.size() > leave; stream.queue.pop_front()) perform(*stream.context, stream.queue.front());
}

// drain_to runs no more than it must, so that work which should have been waited for is left undone.
void drain_to(const Mark& mark) {
  while (driver.streams.count(mark.stream) && !*mark.is_passed && !mark.stream->queue.empty()) drain(*mark.stream, mark.stream->queue.size() - 1);
}

void drain_all(Context& context, bool only_blocking) {
  for (Stream* stream : driver.streams) {
    if (stream->context == &context && (stream->blocking || !only_blocking)) drain(*stream);
  }
}

CUresult enqueue(Context& context, Stream* stream, Work work) {
  if (!stream) {
    drain_all(context, true);
    perform(context, work);
    return CUDA_SUCCESS;
  }
  if (!belongs(driver.streams, stream, context)) return CUDA_ERROR_INVALID_HANDLE;
  stream->queue.push_back(std::move(work));
  drain(*stream, kQueueLimit);
  return CUDA_SUCCESS;
}

// A Place is an address on a device or on the host.
constexpr int kHost = -1;
struct Place {
  int device;
  uint64_t address;

  bool holds(size_t bytes) const { return device == kHost ? address != 0 : memory::find(device, address).holds(address, bytes); }
  void* open() const { return device == kHost ? reinterpret_cast<void*>(address) : memory::find(device, address).at(address); }
};

// enqueue_write queues write, which fills dst from src.
template <class F>
CUresult enqueue_write(Context& context, Stream* stream, Place dst, Place src, size_t bytes, F write) {
  if (!dst.holds(bytes) || !src.holds(bytes)) return complain(CUDA_ERROR_INVALID_VALUE, "%zu bytes do not lie in one allocation", bytes);
  return enqueue(context, stream, [=] {
    if (!dst.holds(bytes) || !src.holds(bytes)) return complain(CUDA_ERROR_ILLEGAL_ADDRESS, "memory was freed under a queued copy");
    write(dst.open(), src.open());
    return CUDA_SUCCESS;
  });
}

CUresult enqueue_copy(Context& context, Stream* stream, Place dst, Place src, size_t bytes) {
  if (dst.address < src.address + bytes && src.address < dst.address + bytes) {
    return complain(CUDA_ERROR_INVALID_VALUE, "the two sides of a copy overlap");
  }
  driver.values.at("uploads") += src.device == kHost;
  driver.values.at("downloads") += dst.device == kHost;
  return enqueue_write(context, stream, dst, src, bytes, [=](void* to, void* from) { memcpy(to, from, bytes); });
}

// hold keeps the caller waiting, and lets others go on, for as long as a test asks.
void hold(std::string_view request) {
  driver.values.at("held calls")++;
  driver.setting_changed.wait(driver.lock, [&] { return !driver.values.at(request); });
  driver.values.at("held calls")--;
}

size_t free_bytes(const Context& context) {
  return std::max<int64_t>(0, driver.values.at("memory") - memory::bytes_in_use(context.device));
}

// parameter_of returns a launch's parameter, or null if its size is wrong.
const void* parameter_of(const Kernel& kernel, void** parameters, void** extra) {
  constexpr uintptr_t kBufferPointer = 1, kBufferSize = 2;
  if (!parameters == !extra || kernel.parameter_bytes > kMaxParameterBytes) return nullptr;
  if (parameters) return parameters[0];
  const void* buffer = nullptr;
  size_t bytes = 0;
  for (; extra[0]; extra += 2) {
    if (uintptr_t(extra[0]) == kBufferPointer) buffer = extra[1];
    if (uintptr_t(extra[0]) == kBufferSize) bytes = *static_cast<size_t*>(extra[1]);
  }
  return bytes == kernel.parameter_bytes ? buffer : nullptr;
}

CUresult run(const Launch& launch) try {
  Counts counts = run_grid(launch);
  driver.values.at("instructions") += counts.instructions, driver.values.at("sectors") += counts.sectors;
  driver.values.at("barriers") += counts.barriers, driver.values.at("fences") += counts.fences;
  if (counts.instructions > driver.busiest_instructions) driver.busiest = launch.kernel, driver.busiest_instructions = counts.instructions;
  return CUDA_SUCCESS;
} catch (const Fault& fault) {
  return complain(fault.result, "kernel %s, %s", launch.kernel->name.c_str(), fault.cause.c_str());
}

CUresult describe(CUresult result, const char** name, const char** text) {
  switch (result) {
#define X(constant, value, description) case constant: *name = #constant, *text = description; return CUDA_SUCCESS;
    STANDIN_RESULTS(X)
#undef X
  }
  *name = *text = nullptr;
  return CUDA_ERROR_INVALID_VALUE;
}

template <class T, class V>
CUresult give(T* out, V value) {
  if (!out) return CUDA_ERROR_INVALID_VALUE;
  *out = value;
  return CUDA_SUCCESS;
}

}  // namespace

API CUresult cuGetErrorName(CUresult result, const char** name) {
  const char* text;
  return describe(result, name, &text);
}

API CUresult cuGetErrorString(CUresult result, const char** text) {
  const char* name;
  return describe(result, &name, text);
}

API CUresult cuInit(unsigned flags) {
  std::lock_guard guard(driver.lock);
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (const char* visible = getenv("CUDA_VISIBLE_DEVICES"); visible && (!*visible || *visible == '-')) return CUDA_ERROR_NO_DEVICE;
  if (const char* seed = getenv("CUMULUS_STANDIN_SEED"); seed && !driver.started) driver.values.at("seed") = atoll(seed);
  driver.started = true;
  return CUDA_SUCCESS;
}

API CUresult cuDriverGetVersion(int* version) {
  std::lock_guard guard(driver.lock);
  return give(version, driver.values.at("version"));
}

API CUresult cuDeviceGetCount(int* count) {
  return started([&] { return give(count, kDevices); });
}

API CUresult cuDeviceGet(int* device, int ordinal) {
  return on_device(ordinal, [&](Context&) { return give(device, ordinal); });
}

API CUresult cuDeviceGetName(char* name, int room, int device) {
  return on_device(device, [&](Context&) {
    snprintf(name, room, "Cumulus stand-in %d (host CPU, for tests)", device);
    return CUDA_SUCCESS;
  });
}

API CUresult cuDeviceTotalMem_v2(size_t* bytes, int device) {
  return on_device(device, [&](Context&) { return give(bytes, kMemory); });
}

API CUresult cuDeviceGetAttribute(int* value, int attribute, int device) {
  enum { kMajor = 75, kMinor = 76 };
  return on_device(device, [&](Context&) {
    switch (attribute) {
      case kMajor: return give(value, 7);
      case kMinor: return give(value, 0);
    }
    return CUDA_ERROR_INVALID_VALUE;
  });
}

API CUresult cuDevicePrimaryCtxRetain(Context** out, int device) {
  return on_device(device, [&](Context& context) {
    context.users++;
    return give(out, &context);
  });
}

// Unlike a card's, the last release frees nothing, so that tests see a leak.
API CUresult cuDevicePrimaryCtxRelease_v2(int device) {
  return on_device(device, [&](Context& context) {
    if (context.users == 0) return CUDA_ERROR_INVALID_CONTEXT;
    context.users--;
    return CUDA_SUCCESS;
  });
}

API CUresult cuCtxPushCurrent_v2(Context* context) {
  return started([&] { return is_active(context) && depth < kMaxNesting ? give(&nest[depth++], context) : CUDA_ERROR_INVALID_CONTEXT; });
}

API CUresult cuCtxPopCurrent_v2(Context** popped) {
  return started([&] {
    if (depth == 0) return CUDA_ERROR_INVALID_CONTEXT;
    give(popped, nest[--depth]);
    return CUDA_SUCCESS;
  });
}

API CUresult cuCtxGetCurrent(Context** current) {
  return started([&] { return give(current, depth ? nest[depth - 1] : nullptr); });
}

API CUresult cuCtxSynchronize() {
  return in_context([&](Context& context) {
    drain_all(context, false);
    return CUDA_SUCCESS;
  });
}

API CUresult cuStreamCreate(Stream** stream, unsigned flags) {
  return in_sound_context([&](Context& context) {
    if (flags > 1) return CUDA_ERROR_INVALID_VALUE;
    return give(stream, *driver.streams.insert(new Stream{&context, flags == 0, {}}).first);
  });
}

API CUresult cuStreamSynchronize(Stream* stream) {
  return in_context([&](Context& context) {
    if (stream && !belongs(driver.streams, stream, context)) return CUDA_ERROR_INVALID_HANDLE;
    driver.values.at("waits")++;
    stream ? drain(*stream) : drain_all(context, true);
    return CUDA_SUCCESS;
  });
}

API CUresult cuStreamDestroy_v2(Stream* stream) {
  return in_context([&](Context& context) {
    if (!belongs(driver.streams, stream, context)) return CUDA_ERROR_INVALID_HANDLE;
    drain(*stream);
    driver.streams.erase(stream);
    delete stream;
    return CUDA_SUCCESS;
  });
}

API CUresult cuEventCreate(Event** event, unsigned) {
  return in_sound_context([&](Context& context) { return give(event, *driver.events.insert(new Event{&context, {}}).first); });
}

API CUresult cuEventRecord(Event* event, Stream* stream) {
  return in_sound_context([&](Context& context) {
    if (!belongs(driver.events, event, context)) return CUDA_ERROR_INVALID_HANDLE;
    event->mark = {stream, std::make_shared<bool>(false)};
    return enqueue(context, stream, [is_passed = event->mark.is_passed] { return give(is_passed.get(), true); });
  });
}

API CUresult cuStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
  return in_sound_context([&](Context& context) {
    if (!belongs(driver.events, event, context) || flags != 0) return CUDA_ERROR_INVALID_HANDLE;
    return enqueue(context, stream, [&context, mark = event->mark] {
      drain_to(mark);
      return context.fault;
    });
  });
}

API CUresult cuEventSynchronize(Event* event) {
  return in_context([&](Context& context) {
    if (!belongs(driver.events, event, context)) return CUDA_ERROR_INVALID_HANDLE;
    drain_to(event->mark);
    return CUDA_SUCCESS;
  });
}

API CUresult cuEventDestroy_v2(Event* event) {
  return in_context([&](Context& context) {
    if (!belongs(driver.events, event, context)) return CUDA_ERROR_INVALID_HANDLE;
    driver.events.erase(event);
    delete event;
    return CUDA_SUCCESS;
  });
}

API CUresult cuMemAllocHost_v2(void** memory, size_t bytes) {
  return in_sound_context([&](Context&) {
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (due("refuse allocation") || !(*memory = malloc(bytes))) return CUDA_ERROR_OUT_OF_MEMORY;
    driver.pinned.insert(memset(*memory, kJunk, bytes));
    return CUDA_SUCCESS;
  });
}

API CUresult cuMemFreeHost(void* memory) {
  return in_context([&](Context& context) {
    if (!driver.pinned.erase(memory)) return CUDA_ERROR_INVALID_VALUE;
    drain_all(context, false);
    free(memory);
    return CUDA_SUCCESS;
  });
}

API CUresult cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return in_sound_context([&](Context& context) {
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (due("refuse allocation") || (bytes > free_bytes(context) && !driver.values.at("spill"))) return CUDA_ERROR_OUT_OF_MEMORY;
    if (!(*address = memory::allocate(context.device, bytes))) return CUDA_ERROR_OUT_OF_MEMORY;
    driver.values.at("allocations")++;
    return CUDA_SUCCESS;
  });
}

API CUresult cuMemFree_v2(uint64_t address) {
  return in_context([&](Context& context) {
    hold("hold frees");
    drain_all(context, false);
    return memory::release(context.device, address) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  });
}

API CUresult cuMemGetInfo_v2(size_t* free, size_t* total) {
  return in_sound_context([&](Context& context) { return give(free, free_bytes(context)) ?: give(total, driver.values.at("memory")); });
}

API CUresult cuMemsetD8Async(uint64_t address, unsigned char value, size_t bytes, Stream* stream) {
  return in_sound_context([&](Context& context) {
    Place dst{context.device, address};
    return enqueue_write(context, stream, dst, dst, bytes, [=](void* to, void*) { memset(to, value, bytes); });
  });
}

API CUresult cuMemcpyHtoDAsync_v2(uint64_t dst, const void* src, size_t bytes, Stream* stream) {
  return in_sound_context([&](Context& c) { return enqueue_copy(c, stream, {c.device, dst}, {kHost, uint64_t(src)}, bytes); });
}

API CUresult cuMemcpyDtoHAsync_v2(void* dst, uint64_t src, size_t bytes, Stream* stream) {
  return in_sound_context([&](Context& c) { return enqueue_copy(c, stream, {kHost, uint64_t(dst)}, {c.device, src}, bytes); });
}

API CUresult cuMemcpyDtoDAsync_v2(uint64_t dst, uint64_t src, size_t bytes, Stream* stream) {
  return in_sound_context([&](Context& c) { return enqueue_copy(c, stream, {c.device, dst}, {c.device, src}, bytes); });
}

API CUresult cuMemcpyPeerAsync(uint64_t dst, Context* to, uint64_t src, Context* from, size_t bytes, Stream* stream) {
  return in_sound_context([&](Context& c) {
    if (!is_active(to) || !is_active(from)) return CUDA_ERROR_INVALID_CONTEXT;
    return enqueue_copy(c, stream, {to->device, dst}, {from->device, src}, bytes);
  });
}

API CUresult cuMemcpyHtoD_v2(uint64_t dst, const void* src, size_t bytes) { return cuMemcpyHtoDAsync_v2(dst, src, bytes, nullptr); }
API CUresult cuMemcpyDtoH_v2(void* dst, uint64_t src, size_t bytes) { return cuMemcpyDtoHAsync_v2(dst, src, bytes, nullptr); }

API CUresult cuModuleLoadData(Module** out, const char* ptx) {
  return in_sound_context([&](Context& context) {
    hold("hold module loads");
    if (due("refuse allocation")) return CUDA_ERROR_OUT_OF_MEMORY;
    auto [entry, is_new] = driver.programs.try_emplace(ptx);
    try {
      if (is_new) parse(entry->first, entry->second);
    } catch (const Fault& fault) {
      driver.programs.erase(entry);
      return complain(fault.result, "%s", fault.cause.c_str());
    }
    Module* module = *driver.modules.insert(new Module{&context, {}}).first;
    for (const auto& [name, kernel] : entry->second.kernels) driver.functions.insert(&(module->functions[name] = {&context, &kernel}));
    driver.values.at("module loads")++;
    return give(out, module);
  });
}

API CUresult cuModuleUnload(Module* module) {
  return in_context([&](Context& context) {
    if (!belongs(driver.modules, module, context)) return CUDA_ERROR_INVALID_HANDLE;
    for (auto& [name, function] : module->functions) driver.functions.erase(&function);
    driver.modules.erase(module);
    delete module;
    return CUDA_SUCCESS;
  });
}

API CUresult cuModuleGetFunction(Function** function, Module* module, const char* name) {
  return in_sound_context([&](Context& context) {
    if (!belongs(driver.modules, module, context)) return CUDA_ERROR_INVALID_HANDLE;
    auto found = module->functions.find(name);
    return found == module->functions.end() ? CUDA_ERROR_NOT_FOUND : give(function, &found->second);
  });
}

API CUresult cuLaunchKernel(Function* function, unsigned grid, unsigned grid_y, unsigned grid_z, unsigned block, unsigned block_y,
                            unsigned block_z, unsigned shared_bytes, Stream* stream, void** parameters, void** extra) {
  return in_sound_context([&](Context& context) {
    if (!belongs(driver.functions, function, context)) return CUDA_ERROR_INVALID_HANDLE;
    const Kernel* kernel = function->kernel;
    if (grid == 0 || grid > kMaxGrid || block == 0 || block > kernel->max_threads) return CUDA_ERROR_INVALID_VALUE;
    if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1 || shared_bytes != 0) {
      return complain(CUDA_ERROR_INVALID_VALUE, "launches are one-dimensional, with no dynamic shared memory");
    }
    auto parameter = static_cast<const char*>(parameter_of(*kernel, parameters, extra));
    if (!parameter) return complain(CUDA_ERROR_INVALID_VALUE, "kernel %s takes exactly %zu bytes of parameters", kernel->name.c_str(), kernel->parameter_bytes);
    if (due("refuse launch")) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    driver.values.at("launches")++;
    if (due("fault launch")) return enqueue(context, stream, [] { return CUDA_ERROR_LAUNCH_FAILED; });
    int64_t& seed = driver.values.at("seed");
    seed = uint64_t(seed) * 6364136223846793005 + 1442695040888963407;  // Knuth's MMIX generator
    Launch launch{kernel, context.device, grid, block, {parameter, parameter + kernel->parameter_bytes}, uint64_t(seed),
                  unsigned(driver.values.at("resident blocks")), driver.values.at("counting") != 0, int(driver.values.at("skew"))};
    return enqueue(context, stream, [launch = std::move(launch)] { return run(launch); });
  });
}

// standinGet returns a counter or a setting. An unknown name ends the process.
API int64_t standinGet(const char* text) {
  std::lock_guard guard(driver.lock);
  std::string_view name = text;
  if (name == "live blocks") return memory::allocations_in_use();
  if (name == "live bytes") return memory::bytes_in_use(0) + memory::bytes_in_use(1);
  if (name == "live streams") return driver.streams.size();
  if (name == "live events") return driver.events.size();
  if (name == "live pinned blocks") return driver.pinned.size();
  if (name == "live modules") return driver.modules.size();
  if (name == "live contexts") return driver.contexts[0].users + driver.contexts[1].users;
  return driver.values.at(name);
}

API void standinSet(const char* name, int64_t value) {
  std::lock_guard guard(driver.lock);
  driver.values.at(name) = value;
  driver.setting_changed.notify_all();
}

// standinBusiest names the kernel of the longest launch since the last call.
API const char* standinBusiest() {
  std::lock_guard guard(driver.lock);
  driver.busiest_instructions = 0;
  return driver.busiest ? driver.busiest->name.c_str() : "";
}
