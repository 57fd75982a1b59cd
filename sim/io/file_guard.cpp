#include "sim/io/file_guard.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "model/base/error.hpp"

namespace replsim {
namespace {

namespace fs = std::filesystem;

struct GuardedFiles {
  std::set<fs::path> inputs;
  std::map<fs::path, std::string> flags;  // by the destination of each output
};

std::mutex guard_mutex;
std::optional<GuardedFiles> guarded;

void refuse_if_same(const fs::path& input, const fs::path& output, std::string_view writer) {
  if (std::error_code missing; fs::is_regular_file(output, missing) && fs::equivalent(input, output, missing))
    throw Refusal(fmt::format("{} would overwrite {}", writer, input.string()));
}

}  // namespace

FileGuard::FileGuard() {
  const std::lock_guard lock(guard_mutex);
  guarded.emplace();
}

FileGuard::~FileGuard() {
  const std::lock_guard lock(guard_mutex);
  guarded.reset();
}

void FileGuard::add_outputs(std::initializer_list<OutputFlag> outputs) {
  const std::lock_guard lock(guard_mutex);
  for (const OutputFlag& output : outputs) {
    if (!guarded || output.path.empty() || is_special_file(output.path)) continue;
    if (!guarded->flags.emplace(destination_of(output.path), output.flag).second)
      throw Refusal(fmt::format("{} would overwrite another report, {}", output.flag, output.path));
    for (const fs::path& input : guarded->inputs) refuse_if_same(input, output.path, output.flag);
  }
}

void FileGuard::add_input(const fs::path& path) {
  const std::lock_guard lock(guard_mutex);
  if (!guarded) return;
  guarded->inputs.insert(path);
  for (const auto& [output, flag] : guarded->flags) refuse_if_same(path, output, flag);
}

void FileGuard::check_is_no_input(const fs::path& path) {
  const std::lock_guard lock(guard_mutex);
  if (!guarded) return;
  const auto declared = guarded->flags.find(destination_of(path));
  for (const fs::path& input : guarded->inputs)
    refuse_if_same(input, path, declared == guarded->flags.end() ? "the output" : declared->second);
}

bool is_special_file(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown) && !fs::is_regular_file(path, unknown);
}

fs::path destination_of(const fs::path& path) {
  std::error_code unknown;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, unknown), unknown);
  return unknown ? path : resolved;
}

}  // namespace replsim
