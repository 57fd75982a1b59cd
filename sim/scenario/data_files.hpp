#pragma once

#include <filesystem>
#include <mutex>

#include "model/exec/hooks.hpp"

namespace replsim {

/// The text of each .file, by its name.
using InlineFiles = std::map<std::string, std::shared_ptr<const std::string>, std::less<>>;

/// What LOAD DATA and .replay may read: a .file, or a file in the scenario's folder or in one that the command line
/// allows.
class ScenarioFiles final : public DataFiles {
 public:
  ScenarioFiles(std::shared_ptr<const InlineFiles> given, std::filesystem::path folder,
                std::vector<std::string> allowed)
      : given_(std::move(given)), folder_(std::move(folder)), allowed_(std::move(allowed)) {}

  std::shared_ptr<const std::string> read(const std::string& path, std::string_view near) const override;
  /// Refuses a path that is outside those folders.
  std::filesystem::path resolve(const std::string& path, std::string_view near) const;

 private:
  std::shared_ptr<const InlineFiles> given_;
  std::filesystem::path folder_;
  std::vector<std::string> allowed_;
  mutable std::mutex mutex_;
  mutable InlineFiles read_;  // so that every schedule of a search sees the same text
};

}  // namespace replsim
