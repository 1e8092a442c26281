#include "../threads.h"

#include <pthread.h>

#include <memory>
#include <system_error>

namespace lanewise {
namespace {

using Body = std::function<void()>;

void* runBody(void* body) {
#ifdef __APPLE__
  pthread_setname_np("lanewise");
#else
  pthread_setname_np(pthread_self(), "lanewise");
#endif
  (*std::unique_ptr<Body>(static_cast<Body*>(body)))();
  return nullptr;
}

}  // namespace

void startDetached(size_t stackBytes, Body body) {
  auto owned = std::make_unique<Body>(std::move(body));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, runBody, owned.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  owned.release();
}

}  // namespace lanewise
