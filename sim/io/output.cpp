#include "sim/io/output.hpp"

#include <fstream>
#include <sstream>

#include <unistd.h>

#include "model/base/error.hpp"

namespace replsim {

ProgressBar::~ProgressBar() {
  if (shown_) console_.err << "\r\x1b[K" << std::flush;
}

void ProgressBar::show(std::size_t done, std::size_t total, std::string_view unit) {
  constexpr std::size_t width = 30;
  show([&] {
    return fmt::format("[{:<{}}] {} of {} {} ({}%)", std::string(width * done / total, '#'), width, done, total, unit,
                       100 * done / total);
  });
}

void ProgressBar::show(const std::function<std::string()>& text) {
  if (!console_.shows_progress) return;
  const auto now = std::chrono::steady_clock::now();
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || now < next_) return;
  console_.err << '\r' << text() << "\x1b[K" << std::flush;
  next_ = now + std::chrono::milliseconds(200);
  shown_ = true;
}

std::string text_of(const std::function<void(std::ostream&)>& write) {
  std::ostringstream out;
  write(out);
  return std::move(out).str();
}

void save(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
  FileGuard::check_is_no_input(path);
  const bool is_replaced = !is_special_file(path);
  const std::filesystem::path whole = is_replaced ? destination_of(path) : path;
  const std::filesystem::path partial =
      is_replaced ? fmt::format("{}.{}.partial", whole.string(), getpid()) : whole.string();
  const std::string text = text_of(write);
  std::ofstream file(partial, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error && is_replaced) std::filesystem::rename(partial, whole, error);
  if (!error) return;
  const std::string cause = error.message();
  if (is_replaced) std::filesystem::remove(partial, error);
  throw Refusal(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace replsim
