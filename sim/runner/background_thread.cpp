#include "sim/runner/background_thread.hpp"

#include "sim/io/console.hpp"

namespace replsim {

BackgroundThread::BackgroundThread() {
  const auto entry = [](void* self) -> void* {
    static_cast<BackgroundThread*>(self)->serve();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const int error = pthread_create(&thread_, &attributes, entry, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

BackgroundThread::~BackgroundThread() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  has_news_.notify_one();
  pthread_join(thread_, nullptr);
}

void BackgroundThread::start(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  task_ = std::packaged_task<void()>(std::move(task));
  result_ = task_.get_future();
  has_news_.notify_one();
}

void BackgroundThread::wait() {
  if (result_.valid()) result_.get();
}

void BackgroundThread::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [this] { return is_closing_ || task_.valid(); });
    if (is_closing_) return;
    std::packaged_task<void()> task = std::move(task_);
    lock.unlock();
    task();
  }
}

}  // namespace replsim
