#include "sim/io/output.hpp"

#include <fstream>
#include <sstream>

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

void check_spares(const std::string& input, std::string_view flag, const std::string& output) {
  if (std::error_code missing; std::filesystem::equivalent(input, output, missing))
    throw Refusal(fmt::format("{} would overwrite {}", flag, input));
}

void check_spares(std::span<const std::string> inputs, std::initializer_list<OutputFlag> outputs) {
  for (const std::string& input : inputs) {
    for (const OutputFlag& output : outputs) check_spares(input, output.flag, output.path);
  }
}

std::string text_of(const std::function<void(std::ostream&)>& write) {
  std::ostringstream out;
  write(out);
  return std::move(out).str();
}

void save(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
  const bool is_special = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
  const std::filesystem::path partial = is_special ? path : std::filesystem::path(path.string() + ".partial");
  const std::string text = text_of(write);
  std::ofstream file(partial, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error && !is_special) std::filesystem::rename(partial, path, error);
  if (!error) return;
  const std::string cause = error.message();
  if (!is_special) std::filesystem::remove(partial, error);
  throw Refusal(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace replsim
