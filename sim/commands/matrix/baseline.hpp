#pragma once

#include <filesystem>

#include "reports/matrix/report.hpp"

namespace replsim {

/// The stored outcomes of a matrix. docs/policies.md gives the file's format.
class Baseline {
 public:
  /// An empty one if there is no such file. Throws Refusal for a file that is not a baseline.
  explicit Baseline(std::filesystem::path path);

  bool exists() const { return exists_; }
  bool has_profile(std::string_view name) const;
  /// Fills in the matrix's changes.
  void compare(Matrix& matrix) const;
  /// Cells that were not run stay as they were, unless their scenario is neither a file nor a lesson.
  void store(const Matrix& matrix);

  /// The path from the baseline's folder, so that it means the same wherever the command is run.
  std::string key_of(const std::string& file) const;

 private:
  std::filesystem::path folder() const;

  std::filesystem::path path_;
  bool exists_ = false;
  std::map<std::string, std::map<std::string, Outcomes>> results_;  // by file and cell
};

Outcomes outcomes_of(const RunReport& report);

}  // namespace replsim
