#include "gpu.h"

#include <algorithm>
#include <cstring>

#include "external-buffers.h"
#include "external-memory.h"
#include "graph.h"
#include "queue.h"

namespace lanewise::cuda {
namespace {

struct Description {
  char name[256] = {};
  size_t memoryBytes = 0;
  std::vector<std::pair<const char*, int>> attributes;

  Description(const Driver& driver, Device device) {
    driver.cuDeviceGetName(name, sizeof name - 1, device);
    driver.cuDeviceTotalMem(&memoryBytes, device);
#define X(attribute, code) \
  driver.cuDeviceGetAttribute(&attributes.emplace_back(#attribute, 0).second, DeviceAttribute{code}, device);
    LANEWISE_DEVICE_ATTRIBUTES(X)
#undef X
  }

  Napi::Object toObject(Napi::Env env) const {
    auto object = Napi::Object::New(env);
    object["name"] = std::string(name);
    object["memoryBytes"] = number(env, memoryBytes);
    for (const auto& [attribute, value] : attributes) object[attribute] = value;
    return object;
  }
};

struct Function {
  CUfunc_st* handle;
  int maxThreads;
  int registers;
  int localBytes;

  Function(const Driver& driver, const Module& module, const std::string& name, int sharedBytes) {
    driver.cuModuleGetFunction(&handle, module.get(), name.c_str());
    if (sharedBytes > 0)
      driver.cuFuncSetAttribute(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, sharedBytes);
    driver.cuFuncGetAttribute(&maxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
    driver.cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, handle);
    driver.cuFuncGetAttribute(&localBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle);
  }

  Napi::Object toObject(Napi::Env env) const {
    auto object = Napi::Object::New(env);
    object["handle"] = number(env, handle);
    object["maxThreads"] = maxThreads;
    object["registers"] = registers;
    object["localBytes"] = localBytes;
    return object;
  }
};

// Undefined in the usual case: a batch that ran to its end and was not timed.
Napi::Value valueOf(Napi::Env env, const BatchResult& result) {
  if (result.crash) return errorOf(env, result.crash).Value();
  if (!result.refusal && result.times.empty()) return env.Undefined();
  auto object = Napi::Object::New(env);
  auto times = Napi::Float64Array::New(env, result.times.size());
  std::copy(result.times.begin(), result.times.end(), times.Data());
  object["times"] = times;
  if (result.refusal) {
    object["error"] = errorOf(env, result.refusal).Value();
    object["command"] = result.refusedCommand;
  }
  return object;
}

std::vector<uint64_t> wordsOf(Napi::Value halves, Napi::Value count) {
  const auto encoded = halves.As<Napi::Uint32Array>();
  std::vector<uint64_t> words(std::min<size_t>(integer(count), encoded.ElementLength() / 2));
  if (!words.empty()) std::memcpy(words.data(), encoded.Data(), words.size() * sizeof(uint64_t));
  return words;
}

// What a queue has finished, for a JavaScript thread that is too busy to hear reports. Batches count from 1.
struct Progress {
  std::atomic<uint64_t> finished = 0;
  std::atomic<uint64_t> lastFailed = 0;
};

struct Lane {
  std::shared_ptr<Queue> queue;
  std::shared_ptr<Progress> progress = std::make_shared<Progress>();
};

class Gpu : public Napi::ObjectWrap<Gpu> {
 public:
  explicit Gpu(Call call)
      : ObjectWrap(call),
        lease_(*call.Env().GetInstanceData<std::shared_ptr<Lease>>()),
        chores_(std::make_shared<Worker>()),
        completions_(Completions::open(call.Env())),
        held_(call.Env()) {}

  ~Gpu() override {
    // Work is left only if the thread is being terminated.
    if (card_) card_->interrupt();
    letGo();
    completions_->close();
  }

  Napi::Value start(Call call) {
    return later(call, [this, path = call[0].As<Napi::String>().Utf8Value()]() -> Outcome {
      auto driver = std::make_shared<const Driver>(path);
      Worker::stopBeforeExit();
      int version, count;
      driver->cuDriverGetVersion(&version);
      driver->cuInit(0);
      driver->cuDeviceGetCount(&count);
      return [=](Napi::Env env) {
        driver_ = driver;
        auto object = Napi::Object::New(env);
        object["identity"] = number(env, driver->library.identity());
        object["version"] = version;
        object["cards"] = count;
        return object;
      };
    });
  }

  Napi::Value describe(Call call) {
    return later(call, [driver = driver_, index = integer(call[0])]() -> Outcome {
      Device device;
      driver->cuDeviceGet(&device, index);
      return
          [description = Description(*driver, device)](Napi::Env env) { return description.toObject(env); };
    });
  }

  Napi::Value open(Call call) {
    return later(call, [this, driver = driver_, lease = lease_, index = integer(call[0])]() -> Outcome {
      Device device;
      driver->cuDeviceGet(&device, index);
      auto card = std::make_shared<Card>(std::make_shared<const Context>(driver, device), lease);
      Worker::stopBeforeExit();
      return [this, card](Napi::Env env) {
        card_ = card;
        auto object = Napi::Object::New(env);
        object["context"] = number(env, card->context->handle());
        object["device"] = card->context->device;
        object["stopFlag"] = number(env, card->stopFlag.address());
        return object;
      };
    });
  }

  Napi::Value allocate(Call call) {
    const auto block = makeIfRoom<DeviceMemory>(call.Env(), integer(call[0]));
    if (!block) return call.Env().Undefined();
    card().blocks[block->get()] = block;
    return number(call.Env(), block->get());
  }

  void free(Call call) { dropFrom(card().blocks, integer(call[0])); }
  void freeMapped(Call call) { dropFrom(card().mapped, integer(call[0])); }
  void unload(Call call) { dropFrom(card().modules, integer(call[0])); }

  Napi::Value allocatePinned(Call call) {
    if (!allowsExternalBuffers(call.Env())) return call.Env().Undefined();
    const size_t bytes = integer(call[0]);
    auto memory = makeIfRoom<PinnedMemory>(call.Env(), bytes, CU_MEMHOSTALLOC_PORTABLE);
    if (!memory) return call.Env().Undefined();
    void* data = std::memset(memory->get(), 0, bytes);
    return Napi::ArrayBuffer::New(call.Env(), data, bytes,
                                  [memory = std::move(memory), chores = chores_](Napi::Env, void*) mutable {
                                    chores->drop(std::move(memory));
                                  });
  }

  Napi::Value allocateMapped(Call call) {
    try {
      const auto memory = std::make_shared<const MappedMemory>(card().context, integer(call[0]));
      card().mapped[memory->address()] = memory;
      return number(call.Env(), memory->address());
    } catch (const DriverError&) {
      throw errorOf(call.Env(), std::current_exception());
    }
  }

  Napi::Value takeMapped(Call call) {
    const size_t count = integer(call[1]);
    uint32_t* const words = card().mapped.at(integer(call[0]))->words(count);
    if (std::all_of(words, words + count, std::logical_not())) return call.Env().Undefined();
    auto copy = Napi::Uint32Array::New(call.Env(), count);
    std::swap_ranges(words, words + count, copy.Data());
    return copy;
  }

  Napi::Value load(Call call) {
    const auto bytes = call[0].As<Napi::Uint8Array>();
    // A string ends in the NUL that PTX needs.
    const std::string image(reinterpret_cast<const char*>(bytes.Data()), bytes.ElementLength());
    const std::vector<std::string> names = strings(call[1]);
    const int sharedBytes = integer(call[2]);
    const auto work = [=, context = card().context]() -> Outcome {
      auto module = std::make_shared<Module>(context, image.c_str());
      const Current current(*context);
      std::vector<Function> functions;
      for (const std::string& name : names)
        functions.emplace_back(context->driver, *module, name, sharedBytes);
      return [this, module = std::move(module), functions](Napi::Env env) mutable {
        const auto handle = reinterpret_cast<uintptr_t>(module->get());
        if (card_) card_->modules[handle] = module;
        chores_->drop(std::move(module));
        auto list = Napi::Array::New(env);
        for (uint32_t i = 0; i < functions.size(); i++) list[i] = functions[i].toObject(env);
        auto object = Napi::Object::New(env);
        object["handle"] = number(env, handle);
        object["functions"] = list;
        return object;
      };
    };
    return later(call, work, traffic());
  }

  Napi::Value submit(Call call) {
    Batch batch;
    batch.words = wordsOf(call[1], call[2]);
    const auto arrays = call[3].As<Napi::Array>();
    for (uint32_t i = 0, count = arrays.Length(); i < count; i++)
      batch.arrays.push_back(hostArray(arrays.Get(i)));
    return send(call, std::move(batch), call[4].ToBoolean());
  }

  Napi::Value createGraph(Call call) {
    auto graph = std::make_shared<Graph>(card().context);
    card().graphs[reinterpret_cast<uintptr_t>(graph.get())] = graph;
    return number(call.Env(), graph.get());
  }

  void destroyGraph(Call call) { dropFrom(card().graphs, integer(call[0])); }

  Napi::Value submitGraph(Call call) {
    Batch batch;
    batch.graph = card().graphs.at(integer(call[1]));
    if (call.Length() > 3) {
      const auto layout = call[3].As<Napi::Uint32Array>();
      batch.description = {
          {layout.Data(), layout.Data() + layout.ElementLength()}, wordsOf(call[4], call[5]), {}};
      const auto modules = call[6].As<Napi::Array>();
      for (uint32_t i = 0; i < modules.Length(); i++)
        batch.description->modules.push_back(card().modules.at(integer(modules.Get(i))));
    }
    return send(call, std::move(batch), call[2].ToBoolean());
  }

  Napi::Value hasSucceeded(Call call) {
    const Progress& progress = *lanes_.at(integer(call[0])).progress;
    const uint64_t batch = integer(call[1]);
    return Napi::Boolean::New(call.Env(), batch <= progress.finished && batch > progress.lastFailed);
  }

  void reportMemory(Call call) { held_.add(call[0].As<Napi::Number>().Int64Value()); }

  void interrupt(Call call) {
    card().interrupt();
    completions_->releaseLoop(call.Env());
  }

  Napi::Value isBusy(Call call) { return Napi::Boolean::New(call.Env(), card_ && traffic()->isRunning()); }

  Napi::Value close(Call call) {
    // What still runs is another device's or was abandoned, and may never end.
    Traffic* const freeing = card_ && !traffic()->isRunning() ? traffic() : nullptr;
    letGo();
    return later(call, []() -> Outcome { return [](Napi::Env env) { return env.Undefined(); }; }, freeing);
  }

 private:
  Card& card() {
    if (!card_) throw std::logic_error("no card is open");
    return *card_;
  }

  Traffic* traffic() const { return card_ ? &card_->context->traffic() : nullptr; }

  HostArray hostArray(Napi::Value value) {
    if (value.IsTypedArray()) {
      auto array = value.As<Napi::Uint8Array>();
      return {reinterpret_cast<std::byte*>(array.Data()), array.ElementLength()};
    }
    const auto part = value.As<Napi::Object>();
    const size_t count = integer(part.Get("words"));
    uint32_t* const words = card().mapped.at(integer(part.Get("address")))->words(count);
    return {reinterpret_cast<std::byte*>(words), count * sizeof *words};
  }

  // On the queue that the first argument names.
  Napi::Value send(Call call, Batch batch, bool timed) {
    card();
    auto& [queue, progress] = lanes_[integer(call[0])];
    if (!queue) queue = std::make_shared<Queue>(card_);
    batch.timed = timed;

    const auto [promise, ticket] = completions_->expect(call.This().As<Napi::Object>());
    batch.report = [completions = completions_, ticket = ticket, progress = progress](BatchResult result) {
      if (result.crash || result.refusal) progress->lastFailed = progress->finished + 1;
      progress->finished++;
      completions->report(ticket,
                          [result = std::move(result)](Napi::Env env) { return valueOf(env, result); });
    };
    queue->submit(std::move(batch));
    return promise;
  }

  // `work` may outlive this object. The outcome that it returns runs only while this object is alive.
  // With `traffic`, the work waits until that is idle.
  Napi::Value later(Call call, std::function<Outcome()> work, Traffic* traffic = nullptr) {
    const auto [promise, ticket] = completions_->expect(call.This().As<Napi::Object>());
    auto job = [work = std::move(work), completions = completions_, ticket = ticket] {
      completions->report(ticket, outcomeOf(work));
    };
    chores_->post([job = std::move(job), traffic]() mutable {
      traffic ? traffic->whenIdle(Traffic::Job::kOther, std::move(job)) : job();
    });
    return promise;
  }

  template <typename Memory, typename... Arguments>
  std::shared_ptr<Memory> makeIfRoom(Napi::Env env, Arguments... arguments) {
    for (const bool isLastTry : {false, true}) {
      // Memory that was given back may not have been freed yet.
      if (isLastTry) {
        chores_->drain();
        traffic()->awaitFrees();
      }
      try {
        return std::make_shared<Memory>(card().context, arguments...);
      } catch (const DriverError& error) {
        if (error.status != CUDA_ERROR_OUT_OF_MEMORY) throw errorOf(env, std::current_exception());
      }
    }
    return nullptr;
  }

  template <typename Objects>
  void dropFrom(Objects& objects, uint64_t key) {
    if (auto entry = objects.extract(key)) chores_->drop(std::move(entry.mapped()));
  }

  void letGo() {
    held_.clear();
    for (auto& [index, lane] : lanes_) chores_->drop(std::move(lane.queue));
    lanes_.clear();
    if (card_) chores_->drop(std::move(card_));
  }

  const std::shared_ptr<Lease> lease_;
  const std::shared_ptr<Worker> chores_;
  const std::shared_ptr<Completions> completions_;
  std::shared_ptr<const Driver> driver_;
  std::shared_ptr<Card> card_;
  std::unordered_map<uint64_t, Lane> lanes_;
  ExternalMemory held_;
};

}  // namespace

Napi::Function defineGpu(Napi::Env env) {
  const auto lease = std::make_shared<Lease>();
  env.SetInstanceData(new std::shared_ptr<Lease>(lease));
  // Hooks run newest first, so this one comes before Node frees anything of the addon's.
  env.AddCleanupHook([lease] { lease->end(); });
  return Gpu::DefineClass(env, "Gpu",
                          {
                              Gpu::InstanceMethod<&Gpu::start>("start"),
                              Gpu::InstanceMethod<&Gpu::describe>("describe"),
                              Gpu::InstanceMethod<&Gpu::open>("open"),
                              Gpu::InstanceMethod<&Gpu::allocate>("allocate"),
                              Gpu::InstanceMethod<&Gpu::free>("free"),
                              Gpu::InstanceMethod<&Gpu::allocatePinned>("allocatePinned"),
                              Gpu::InstanceMethod<&Gpu::allocateMapped>("allocateMapped"),
                              Gpu::InstanceMethod<&Gpu::takeMapped>("takeMapped"),
                              Gpu::InstanceMethod<&Gpu::freeMapped>("freeMapped"),
                              Gpu::InstanceMethod<&Gpu::load>("load"),
                              Gpu::InstanceMethod<&Gpu::unload>("unload"),
                              Gpu::InstanceMethod<&Gpu::submit>("submit"),
                              Gpu::InstanceMethod<&Gpu::createGraph>("createGraph"),
                              Gpu::InstanceMethod<&Gpu::destroyGraph>("destroyGraph"),
                              Gpu::InstanceMethod<&Gpu::submitGraph>("submitGraph"),
                              Gpu::InstanceMethod<&Gpu::hasSucceeded>("hasSucceeded"),
                              Gpu::InstanceMethod<&Gpu::reportMemory>("reportMemory"),
                              Gpu::InstanceMethod<&Gpu::interrupt>("interrupt"),
                              Gpu::InstanceMethod<&Gpu::isBusy>("isBusy"),
                              Gpu::InstanceMethod<&Gpu::close>("close"),
                          });
}

}  // namespace lanewise::cuda
