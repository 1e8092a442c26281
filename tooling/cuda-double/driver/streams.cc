// Streams, each with a thread, and events.
#include <thread>

#include "symbols.h"

namespace cuda_double {
namespace {

// An idle stream starts this late, so that a caller who forgets to wait sees old data.
constexpr auto kLatency = std::chrono::microseconds(200);

void Serve(CUcontext card, const std::shared_ptr<Stream>& stream) {
  std::unique_lock lock(state.mutex);
  for (;;) {
    const bool was_idle = stream->waiting.empty();
    stream->has_work.wait(lock, [&] { return stream->destroyed || !stream->waiting.empty(); });
    if (stream->waiting.empty()) return;
    Operation operation = std::move(stream->waiting.front());
    stream->waiting.pop_front();
    if (card->sticky == CUDA_SUCCESS) {
      lock.unlock();
      if (was_idle) std::this_thread::sleep_for(kLatency);
      const Outcome outcome = operation();
      lock.lock();
      if (outcome.code != 0) {
        card->sticky = static_cast<CUresult>(outcome.code);
        Remark(outcome.message);
      }
    }
    stream->finished++;
    card->operations--;
    state.progress.notify_all();
  }
}

CUresult WaitFor(std::shared_ptr<Stream> stream, uint64_t position) {
  state.progress.wait(state.mutex, [&] { return stream->finished >= position; });
  return current->sticky;
}

CUresult Unknown(const char* what) {
  return Violation(what + std::string(" is not of the current context"), CUDA_ERROR_INVALID_HANDLE);
}

}  // namespace

CUresult Enqueue(CUstream handle, Operation operation) {
  const auto stream = current->streams.Find(handle);
  if (!stream) return Unknown("a stream");
  stream->waiting.push_back(std::move(operation));
  stream->enqueued++;
  current->operations++;
  stream->has_work.notify_one();
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuStreamCreate, 2000, kContext, (CUstream * handle, unsigned flags)) {
  if (flags != CU_STREAM_NON_BLOCKING) return Violation("a stream would wait for the null stream");
  const auto stream = std::make_shared<Stream>();
  std::thread(Serve, current, stream).detach();
  *handle = current->streams.Add(stream);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuStreamSynchronize, 2000, kContext, (CUstream handle)) {
  const auto stream = current->streams.Find(handle);
  return stream ? WaitFor(stream, stream->enqueued) : Unknown("a stream");
}

// What it holds still runs.
DRIVER_FUNCTION(cuStreamDestroy, 4000, kContext, (CUstream handle)) {
  const auto stream = current->streams.Find(handle);
  if (!current->streams.Remove(handle)) return Unknown("a stream");
  stream->destroyed = true;
  stream->has_work.notify_one();
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuEventCreate, 2000, kContext, (CUevent * handle, unsigned flags)) {
  const auto event = std::make_shared<Event>();
  event->flags = flags;
  *handle = current->events.Add(event);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuEventRecord, 2000, kContext, (CUevent handle, CUstream stream)) {
  const auto event = current->events.Find(handle);
  if (!event) return Unknown("an event");
  const auto time = std::make_shared<Event::Time>();
  const CUresult status = Enqueue(stream, [time]() -> Outcome {
    const std::lock_guard lock(state.mutex);
    *time = std::chrono::steady_clock::now();
    return {};
  });
  if (status != CUDA_SUCCESS) return status;
  event->stream = current->streams.Find(stream);
  event->position = event->stream->enqueued;
  event->time = time;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuEventSynchronize, 2000, kContext, (CUevent handle)) {
  const auto event = current->events.Find(handle);
  if (!event) return Unknown("an event");
  if (!(event->flags & CU_EVENT_BLOCKING_SYNC)) Violation("a wait would spin");
  return event->stream ? WaitFor(event->stream, event->position) : CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuEventElapsedTime, 2000, kContext, (float* milliseconds, CUevent first, CUevent last)) {
  const auto from = current->events.Find(first), to = current->events.Find(last);
  for (const auto& event : {from, to}) {
    if (!event || !event->time || event->flags & CU_EVENT_DISABLE_TIMING)
      return Violation("the time of an event that has none", CUDA_ERROR_INVALID_HANDLE);
    if (!*event->time) return CUDA_ERROR_NOT_READY;
  }
  *milliseconds = std::chrono::duration<float, std::milli>(**to->time - **from->time).count();
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuEventDestroy, 4000, kContext, (CUevent handle)) {
  return current->events.Remove(handle) ? CUDA_SUCCESS : Unknown("an event");
}

}  // namespace cuda_double
