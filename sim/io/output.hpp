#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <span>

#include "sim/io/console.hpp"
#include "sim/io/file_guard.hpp"

namespace replsim {

/// A bar on the terminal, once work has gone on long enough to make one wonder. Any thread may show it.
class ProgressBar {
 public:
  explicit ProgressBar(const Console& console) : console_(console) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t total, std::string_view unit);
  /// For work of unknown size. The text is asked for only when it is to be shown.
  void show(const std::function<std::string()>& text);

 private:
  const Console& console_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  bool shown_ = false;
};

std::string text_of(const std::function<void(std::ostream&)>& write);
/// The file appears whole or not at all. Throws Refusal, as it does for a file that the command has read.
void save(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace replsim
