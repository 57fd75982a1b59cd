#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "model/base/error_codes.hpp"
#include "model/base/shared_array.hpp"

/// Three kinds of failure, kept apart. The fourth, a finding, is a result and not a failure of the model.
namespace replsim {

/// Tells apart the causes that share an error number, for the explanations of findings.
enum class ErrorCause : std::uint8_t {
  unspecified,
  position_past_end_of_log,
  replica_has_more_than_source,
  unknown_start_gtid,
  log_purged,
  same_server_uuid,
  compressed_events,
  tagged_gtid,
  incident_in_replay,
  format_description_in_replay,
  syntax_that_is_not_logged,  // a source logs the statement in other words
};

/// An error, warning or note as a server reports it to its client.
struct Condition {
  ErrorCode code = ErrorCode::none;
  std::string message;
  std::string signalled_state;  // set by SIGNAL alone
  ErrorCause cause = ErrorCause::unspecified;
  SharedArray<std::string> accounts;  // that it is about, quoted

  std::string_view sqlstate() const { return signalled_state.empty() ? sqlstate_of(code) : signalled_state; }
  int number() const { return static_cast<int>(code); }
};

/// A simulated server's own error. It ends a statement, never the run.
class SqlError : public std::exception {
 public:
  explicit SqlError(Condition condition) : condition_(std::move(condition)) {}
  const Condition& condition() const { return condition_; }
  ErrorCode code() const { return condition_.code; }
  const char* what() const noexcept override { return condition_.message.c_str(); }

 private:
  Condition condition_;
};

/// Input that is wrong, or that the model does not cover. It ends the run without a verdict.
class Refusal : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    bad_input,
    syntax_error,  // a server would answer the same text with 1064
    not_modelled,
    unknown_directive,
  };

  /// `near` points into the text at fault, so that whoever owns the text can give a line and column.
  explicit Refusal(const std::string& message, std::string_view near = {}, std::string hint = {},
                   Kind kind = Kind::bad_input)
      : std::runtime_error(message), position_(near.data()), hint_(std::move(hint)), kind_(kind) {}

  /// The same refusal, about other text.
  Refusal at(std::string_view near) const { return Refusal(what(), near, hint_, kind_); }

  Kind kind() const { return kind_; }
  bool is_syntax_error() const { return kind_ == Kind::syntax_error; }
  const char* position() const { return position_; }
  const std::string& hint() const { return hint_; }

 private:
  const char* position_;
  std::string hint_;
  Kind kind_;
};

/// A fault in replsim itself.
class BrokenInvariant : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw SqlError({code, fmt::format(format, std::forward<Args>(args)...)});
}

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, ErrorCause cause, fmt::format_string<Args...> format, Args&&... args) {
  throw SqlError({code, fmt::format(format, std::forward<Args>(args)...), {}, cause});
}

Refusal syntax_refusal(std::string_view problem, std::string_view near = {}, std::string hint = {});
[[noreturn]] void not_modelled(std::string_view feature, std::string_view near = {}, std::string hint = {});
[[noreturn]] void past_limit(std::string_view what, std::size_t limit, std::string_view near = {});
[[noreturn]] void broken(std::string_view invariant);

/// Checked in optimised builds too.
inline void ensure(bool holds, std::string_view invariant) {
  if (!holds) broken(invariant);
}

}  // namespace replsim
