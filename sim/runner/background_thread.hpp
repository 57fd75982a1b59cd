#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

#include <pthread.h>

namespace replsim {

/// Runs one task at a time beside its owner, on a stack that is as large as the main thread's. It is not oneTBB's,
/// since ThreadSanitizer cannot see that library's synchronisation.
class BackgroundThread {
 public:
  BackgroundThread();
  BackgroundThread(const BackgroundThread&) = delete;
  BackgroundThread& operator=(const BackgroundThread&) = delete;
  /// Waits for the task, and drops its exception.
  ~BackgroundThread();

  /// The last task must have been waited for.
  void start(std::function<void()> task);
  /// Rethrows what the task threw. Does nothing if there is no task.
  void wait();

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::packaged_task<void()> task_;
  bool is_closing_ = false;
  std::future<void> result_;
  pthread_t thread_{};
};

}  // namespace replsim
