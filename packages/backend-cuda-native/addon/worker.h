#pragma once

#include <functional>
#include <memory>

namespace lanewise {

// A thread that runs tasks in order, and destroys each there too. Any call to the driver may block, so calls
// are made here. It finishes its tasks after its owner has gone, and nobody waits for that.
class Worker {
 public:
  // Throws std::system_error.
  Worker();
  ~Worker();
  Worker(const Worker&) = delete;

  // A task must not throw.
  void post(std::function<void()> task);
  // Lets go of an object on the worker's thread.
  void drop(std::shared_ptr<const void> object) {
    post([object = std::move(object)] {});
  }
  // Blocks until every task that was posted has run.
  void drain();

  // The driver takes itself apart in exit handlers, and a thread that is inside it then may crash. This adds
  // one that runs before those that exist so far. It starts no more tasks, and gives those that run a moment.
  static void stopBeforeExit();

 private:
  struct Tasks;
  std::shared_ptr<Tasks> tasks_;
};

}  // namespace lanewise
