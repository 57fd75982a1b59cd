#include "sim/io/output.hpp"

#include <fstream>
#include <set>
#include <sstream>

#include "model/base/error.hpp"

namespace replsim {

namespace {

/// Such as /dev/stdout, which can be written to but not replaced.
bool is_special(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown) && !std::filesystem::is_regular_file(path, unknown);
}

/// Behind any symbolic links.
std::filesystem::path destination(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
  return unknown ? path : resolved;
}

}  // namespace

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

void check_spares(std::span<const std::string> inputs, std::initializer_list<OutputFlag> outputs) {
  std::set<std::filesystem::path> taken;
  for (const OutputFlag& output : outputs) {
    if (!output.path.empty() && !is_special(output.path) && !taken.insert(destination(output.path)).second)
      throw Refusal(fmt::format("{} would overwrite another report, {}", output.flag, output.path));
  }
  for (const std::string& input : inputs) {
    for (const OutputFlag& output : outputs) {
      if (std::error_code missing; std::filesystem::equivalent(input, output.path, missing))
        throw Refusal(fmt::format("{} would overwrite {}", output.flag, input));
    }
  }
}

std::string text_of(const std::function<void(std::ostream&)>& write) {
  std::ostringstream out;
  write(out);
  return std::move(out).str();
}

void save(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
  const bool is_replaced = !is_special(path);
  const std::filesystem::path whole = is_replaced ? destination(path) : path;
  const std::filesystem::path partial = whole.string() + (is_replaced ? ".partial" : "");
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
