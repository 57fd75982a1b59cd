#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/error.hpp"
#include "model/policy/policy.hpp"

namespace replsim::mysqltest {

/// By its name, such as ER_DUP_ENTRY, in that release's flavour.
std::optional<int> error_number(std::string_view name, const Policy& policy);
/// Empty if it has none.
std::string_view error_name(int number, const Policy& policy);
/// As in "1062 (ER_DUP_ENTRY)".
std::string error_text(int number, const Policy& policy);

/// What --error allows the next command.
class ExpectedErrors {
 public:
  ExpectedErrors() = default;
  /// From names, numbers and SQLSTATEs with an S before them, parted by commas. Throws Refusal.
  ExpectedErrors(std::string_view list, const Policy& policy);

  bool empty() const { return items_.empty(); }
  std::size_t size() const { return items_.size(); }
  /// With no list, only success is allowed.
  bool allows(const Condition& error) const;
  bool starts_with_success() const { return !items_.empty() && items_.front() == "0"; }
  const std::string& text() const { return text_; }

 private:
  std::vector<std::string> items_;  // each a number, or S and a state
  std::string text_;
};

}  // namespace replsim::mysqltest
