#include "sim/scenario/data_files.hpp"

#include "sim/io/input_file.hpp"

namespace replsim {
namespace {

/// With its symbolic links followed.
std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code failure;
  return std::filesystem::weakly_canonical(std::filesystem::current_path() / path, failure);
}

bool is_inside(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::filesystem::path below = file.lexically_relative(real_path(folder));
  return !below.empty() && *below.begin() != "..";
}

}  // namespace

std::filesystem::path ScenarioFiles::resolve(const std::string& path, std::string_view near) const {
  std::filesystem::path file = real_path(folder_ / path);
  if (!is_inside(file, folder_) &&
      std::ranges::none_of(allowed_, [&file](const std::string& folder) { return is_inside(file, folder); }))
    throw Refusal(fmt::format("{} is outside the scenario's folder", path), near,
                  "allow its folder with --allow-files");
  return file;
}

std::shared_ptr<const std::string> ScenarioFiles::read(const std::string& path, std::string_view near) const {
  if (const auto given = given_->find(path); given != given_->end()) return given->second;
  const std::lock_guard lock(mutex_);
  if (const auto known = read_.find(path); known != read_.end()) return known->second;
  const std::filesystem::path file = resolve(path, near);
  if (std::error_code failure; !std::filesystem::is_regular_file(file, failure))
    throw Refusal(fmt::format("there is no file {}", path), near,
                  "put it beside the scenario, or give its text with .file");
  return read_[path] = std::make_shared<const std::string>(read_text(file, near));
}

}  // namespace replsim
