// What JavaScript sees. src/native/addon.ts declares it, and its callers pass only what the runtime checked.
#include <napi.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string_view>

#include "completions.h"
#include "cores.h"
#include "external-memory.h"
#include "libraries.h"
#include "processor.h"
#include "queue.h"
#include "resources.h"
#include "view.h"

namespace lanewise {
namespace {

using Call = const Napi::CallbackInfo&;

// Addresses and sizes travel as doubles, which hold 53 bits exactly.
uint64_t integer(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }

Napi::Value number(Napi::Env env, uint64_t value) {
  return Napi::Number::New(env, static_cast<double>(value));
}

Triple triple(Napi::Value value) {
  const auto array = value.As<Napi::Array>();
  return {integer(array.Get(0u)), integer(array.Get(1u)), integer(array.Get(2u))};
}

KernelShape shapeOf(Napi::Value value) {
  const auto given = value.As<Napi::Object>();
  const auto atomics = given.Get("atomics").As<Napi::Object>();
  return {triple(given.Get("span")),           triple(given.Get("workgroup")),
          integer(given.Get("scratchBytes")),  given.Get("itemCost").As<Napi::Number>().DoubleValue(),
          atomics.Get("contends").ToBoolean(), atomics.Get("keepsTotals").ToBoolean()};
}

std::vector<uint64_t> wordsOf(Napi::Value halves, Napi::Value count) {
  const auto encoded = halves.As<Napi::Uint32Array>();
  std::vector<uint64_t> words(std::min<size_t>(integer(count), encoded.ElementLength() / 2));
  std::memcpy(words.data(), encoded.Data(), words.size() * sizeof(uint64_t));
  return words;
}

// Undefined in the usual case: a batch that ran to its end and was not timed.
Napi::Value valueOf(Napi::Env env, const Batch& batch) {
  if (!batch.failure().happened() && batch.times().empty()) return env.Undefined();
  auto outcome = Napi::Object::New(env);
  outcome["commandsRun"] = static_cast<double>(batch.commandsRun());
  auto times = Napi::Float64Array::New(env, batch.times().size());
  for (size_t i = 0; i < batch.times().size(); i++) times[i] = batch.times()[i] / 1e6;
  outcome["times"] = times;
  if (!batch.failure().happened()) return outcome;
  const auto& [kernel, site, threads] = batch.failure().get();
  outcome["kernel"] = number(env, reinterpret_cast<uintptr_t>(kernel));
  if (site != 0) {
    outcome["site"] = site;
  } else {
    auto grid = Napi::Array::New(env, 3);
    for (uint32_t axis = 0; axis < 3; axis++) grid[axis] = static_cast<double>(threads[axis]);
    outcome["refusedGrid"] = grid;
  }
  return outcome;
}

class Machine : public Napi::ObjectWrap<Machine> {
 public:
  static Napi::Function define(Napi::Env env) {
    return DefineClass(env, "Machine",
                       {
                           InstanceMethod<&Machine::allocate>("allocate"),
                           InstanceMethod<&Machine::free>("free"),
                           InstanceMethod<&Machine::write>("write"),
                           InstanceMethod<&Machine::read>("read"),
                           InstanceMethod<&Machine::view>("view"),
                           InstanceMethod<&Machine::load>("load"),
                           InstanceMethod<&Machine::loadCode>("loadCode"),
                           InstanceMethod<&Machine::addressOfCode>("addressOfCode"),
                           InstanceMethod<&Machine::unload>("unload"),
                           InstanceMethod<&Machine::submit>("submit"),
                           InstanceMethod<&Machine::runHere>("runHere"),
                           InstanceMethod<&Machine::resume>("resume"),
                           InstanceMethod<&Machine::hasSucceeded>("hasSucceeded"),
                           InstanceMethod<&Machine::workers>("workers"),
                           InstanceMethod<&Machine::close>("close"),
                       });
  }

  explicit Machine(Call call) : ObjectWrap(call), parts_(std::make_unique<Parts>()), held_(call.Env()) {
    const size_t threads = integer(call[0]);
    const bool pinned = call[1].ToBoolean();
    // This thread runs small batches, as one more worker.
    parts_->resources = std::make_shared<Resources>(threads + 1);
    parts_->completions = Completions::open(call.Env());
    parts_->pool = Pool::start(pinned ? chooseCores(threads) : std::vector<int>(threads, kNoCore));
  }

 private:
  struct Parts {
    std::shared_ptr<Resources> resources;
    std::shared_ptr<Completions> completions;
    std::shared_ptr<Pool> pool;
    std::vector<std::shared_ptr<Queue>> queues;

    ~Parts() {
      if (pool) pool->stop();
      if (completions) completions->close();
    }
  };

  Parts& parts() {
    if (!parts_) throw std::logic_error("the machine is closed");
    return *parts_;
  }

  std::byte* bytesAt(Call call, size_t length) {
    const Block& block = *parts().resources->block(integer(call[0]));
    const uint64_t offset = integer(call[1]);
    if (offset > block.size() || length > block.size() - offset) throw std::out_of_range("outside the block");
    return block.data() + offset;
  }

  Napi::Value allocate(Call call) {
    try {
      const uintptr_t address = parts().resources->allocate(integer(call[0]));
      held_.add(integer(call[0]));
      return number(call.Env(), address);
    } catch (const std::bad_alloc&) {
      return call.Env().Undefined();
    }
  }

  void free(Call call) {
    const int64_t bytes = parts().resources->block(integer(call[0]))->size();
    parts().resources->free(integer(call[0]));
    held_.add(-bytes);
  }

  void write(Call call) {
    const auto source = call[2].As<Napi::Uint8Array>();
    const size_t length = source.ElementLength();
    if (length > 0) std::memmove(bytesAt(call, length), source.Data(), length);
  }

  void read(Call call) {
    auto target = call[2].As<Napi::Uint8Array>();
    const size_t length = target.ElementLength();
    if (length > 0) std::memmove(target.Data(), bytesAt(call, length), length);
  }

  Napi::Value view(Call call) {
    const size_t length = integer(call[2]);
    return viewOf(call.Env(), parts().resources->block(integer(call[0])), bytesAt(call, length), length);
  }

  Napi::Value load(Call call) {
    return number(call.Env(), parts().resources->load(call[0].As<Napi::String>(), call[1].As<Napi::String>(),
                                                      shapeOf(call[2])));
  }

  Napi::Value loadCode(Call call) {
    const auto code = call[0].As<Napi::Uint8Array>();
    return number(call.Env(),
                  parts().resources->loadCode(code.Data(), code.ElementLength(), shapeOf(call[1])));
  }

  Napi::Value addressOfCode(Call call) {
    return number(call.Env(), reinterpret_cast<uintptr_t>(parts().resources->entryOf(integer(call[0]))));
  }

  void unload(Call call) { parts().resources->unload(integer(call[0])); }

  Napi::Value submit(Call call) {
    Parts& own = parts();
    const size_t queue = integer(call[0]);
    while (own.queues.size() <= queue) {
      own.queues.push_back(std::make_shared<Queue>(
          [completions = own.completions, keptAlive = own.resources](std::unique_ptr<Batch> batch) {
            const std::shared_ptr<const Batch> finished = std::move(batch);
            completions->report(finished->ticket(),
                                [finished](Napi::Env env) { return valueOf(env, *finished); });
          }));
    }
    std::vector<uint64_t> words = wordsOf(call[1], call[2]);
    const auto [promise, ticket] = own.completions->expect(call.This().As<Napi::Object>());
    own.queues[queue]->submit(std::make_unique<Batch>(std::move(words), call[3].ToBoolean(), ticket),
                              *own.pool);
    return promise;
  }

  Napi::Value runHere(Call call) {
    const size_t worker = parts().pool->size();
    Batch batch(wordsOf(call[0], call[1]), false, nullptr);
    while (const auto launch = batch.advance()) {
      if (launch->items() > 0) launch->run(launch->begin, launch->end, worker, {Duty::kAlone});
    }
    return Napi::Boolean::New(call.Env(), true);
  }

  void resume(Call call) { parts().queues.at(integer(call[0]))->resume(); }

  Napi::Value hasSucceeded(Call call) {
    return Napi::Boolean::New(call.Env(),
                              parts().queues.at(integer(call[0]))->hasSucceeded(integer(call[1])));
  }

  Napi::Value workers(Call call) {
    const Napi::Env env = call.Env();
    auto list = Napi::Array::New(env);
    for (uint32_t index = 0; index < parts().pool->size(); index++) {
      const WorkerCounters counters = parts().pool->counters(index);
      auto worker = Napi::Object::New(env);
      if (counters.core != kNoCore) worker["core"] = counters.core;
      worker["tasks"] = number(env, counters.tasks);
      worker["wakeUps"] = number(env, counters.wakeUps);
      worker["asleep"] = counters.asleep;
      list[index] = worker;
    }
    return list;
  }

  void close(Call) { parts_.reset(); }

  std::unique_ptr<Parts> parts_;
  ExternalMemory held_;
};

Napi::Value milliseconds(Call call) { return Napi::Number::New(call.Env(), now() / 1e6); }

void detach(Call call) { call[0].As<Napi::ArrayBuffer>().Detach(); }

int vectorLanes(std::string_view set) { return set == "avx512" ? 16 : set == "avx2" ? 8 : 4; }

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  stayLoaded();
  exports["Machine"] = Machine::define(env);
  exports["now"] = Napi::Function::New<milliseconds>(env);
  exports["detach"] = Napi::Function::New<detach>(env);
  exports["maxViewBytes"] = number(env, maxViewBytes(env));
  const char* set = instructionSet();
  if (set) exports["instructionSet"] = set;
  exports["vectorLanes"] = vectorLanes(set ? set : "");
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise_cpu, initialize)

}  // namespace lanewise
