#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/base/error.hpp"

namespace replsim {

/// What becomes of a warning about bad data.
enum class Strictness : std::uint8_t {
  lenient,
  until_irreversible,  // STRICT_TRANS_TABLES: an error, unless the statement has changed a non-transactional table
  always,
};

/// The warnings of the running statement.
struct Diagnostics {
  std::vector<Condition> warnings;
  Strictness strictness = Strictness::lenient;
  bool irreversible = false;
  bool blank_is_no_number = false;  // whether reading an empty string as a number warns

  bool is_strict() const {
    return strictness == Strictness::always || (strictness == Strictness::until_irreversible && !irreversible);
  }

  /// A warning that is never turned into an error.
  void warn(ErrorCode code, std::string message) {
    constexpr std::size_t max_error_count = 1024;
    if (warnings.size() < max_error_count) warnings.push_back({code, std::move(message)});
  }

  /// Call this for input that some releases warn about and others accept. In strict mode the warning would be an error,
  /// so this throws a "not modelled" Refusal. Otherwise it does nothing.
  void may_complain(std::string_view of_what) const {
    if (is_strict()) not_modelled(fmt::format("whether strict mode accepts {}", of_what));
  }

  /// A warning about data, which strict mode turns into an error.
  void complain(ErrorCode code, std::string message) {
    if (is_strict()) throw SqlError({code, std::move(message)});
    warn(code, std::move(message));
  }
};

/// While it lives, warnings are neither kept nor turned into errors.
class MutedDiagnostics {
 public:
  explicit MutedDiagnostics(Diagnostics& diagnostics) : place_(diagnostics), outer_(std::exchange(diagnostics, {})) {}
  MutedDiagnostics(const MutedDiagnostics&) = delete;
  MutedDiagnostics& operator=(const MutedDiagnostics&) = delete;
  ~MutedDiagnostics() { place_ = std::move(outer_); }

 private:
  Diagnostics& place_;
  Diagnostics outer_;
};

}  // namespace replsim
