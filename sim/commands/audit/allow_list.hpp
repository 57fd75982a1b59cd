#pragma once

#include <filesystem>

#include "reports/audit/report.hpp"

namespace replsim::audit {

/// A file of statements, one to a line, whose digests are known risks. It holds SQL and not hashes, so that it can be
/// reviewed, and so that it lasts when the folding of literals changes.
class AllowList {
 public:
  /// Throws Refusal.
  explicit AllowList(std::string path, bool may_be_missing);

  /// Marks the digests that it lists, and notes the lines that match none.
  void apply(AuditReport& report) const;
  /// Adds the report's other risks to the end of the file.
  void accept(AuditReport& report) const;

 private:
  std::string path_;
  std::string text_;
};

}  // namespace replsim::audit
