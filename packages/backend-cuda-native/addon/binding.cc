// What JavaScript sees. src/addon.ts declares it, and its callers pass only what the runtime checked.
#include "compiler.h"
#include "gpu.h"
#include "libraries.h"

namespace lanewise {
namespace {

// NVRTC runs in Node's own pool, which Node waits for before a process ends and takes the library apart.
class PoolJob : public Napi::AsyncWorker {
 public:
  static Napi::Value start(Napi::Env env, std::function<Outcome()> work) {
    auto* job = new PoolJob(env, std::move(work));
    napi_value promise;
    if (napi_create_promise(env, &job->deferred_, &promise) != napi_ok) throw Napi::Error::New(env);
    job->Queue();
    return {env, promise};
  }

 private:
  PoolJob(Napi::Env env, std::function<Outcome()> work)
      : AsyncWorker(env, "lanewise"), work_(std::move(work)) {}

  void Execute() override { outcome_ = outcomeOf(work_); }
  void OnOK() override { settle(Env(), deferred_, outcome_); }

  std::function<Outcome()> work_;
  Outcome outcome_;
  napi_deferred deferred_ = nullptr;
};

Napi::Value loadLibrary(Call call) {
  return PoolJob::start(call.Env(), [path = call[0].As<Napi::String>().Utf8Value()]() -> Outcome {
    const Library library(path);
    return [](Napi::Env env) { return env.Undefined(); };
  });
}

Napi::Value loadNvrtc(Call call) {
  return PoolJob::start(call.Env(), [path = call[0].As<Napi::String>().Utf8Value()]() -> Outcome {
    const nvrtc::Compiler compiler(path);
    return [path = compiler.path(), version = compiler.version(),
            known = compiler.architectures()](Napi::Env env) {
      auto architectures = Napi::Array::New(env);
      for (uint32_t i = 0; i < known.size(); i++) architectures[i] = known[i];
      auto result = Napi::Object::New(env);
      result["path"] = path;
      result["major"] = version.major;
      result["minor"] = version.minor;
      result["architectures"] = architectures;
      return result;
    };
  });
}

Napi::Value compile(Call call) {
  const std::string path = call[0].As<Napi::String>();
  const std::string code = call[1].As<Napi::String>();
  const std::vector<std::string> options = strings(call[2]);
  const bool toPtx = call[3].ToBoolean();
  return PoolJob::start(call.Env(), [=]() -> Outcome {
    return [output = nvrtc::Compiler(path).compile(code, options, toPtx)](Napi::Env env) {
      auto result = Napi::Object::New(env);
      result["image"] = Napi::Buffer<char>::Copy(env, output.image.data(), output.image.size());
      result["status"] = output.status;
      result["log"] = output.log;
      return result;
    };
  });
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  stayLoaded();
  exports["Gpu"] = cuda::defineGpu(env);
  exports["loadLibrary"] = Napi::Function::New<loadLibrary>(env);
  exports["loadNvrtc"] = Napi::Function::New<loadNvrtc>(env);
  exports["compile"] = Napi::Function::New<compile>(env);
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise_cuda, initialize)

}  // namespace lanewise
