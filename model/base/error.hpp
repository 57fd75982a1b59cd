#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "model/base/error_codes.hpp"

/// Three kinds of failure, kept apart. The fourth, a finding, is a result and not a failure of the model.
namespace replsim {

/// An error, warning or note as a server reports it to its client.
struct Condition {
  ErrorCode code = ErrorCode::none;
  std::string message;
  std::string signalled_state;  // set by SIGNAL alone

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
  /// `near` points into the text at fault, so that whoever owns the text can give a line and column.
  explicit Refusal(const std::string& message, std::string_view near = {}, std::string hint = {})
      : std::runtime_error(message), position_(near.data()), hint_(std::move(hint)) {}
  /// Whether a server would answer the same text with 1064.
  bool is_syntax_error() const { return std::string_view(what()).starts_with("syntax error"); }
  const char* position() const { return position_; }
  const std::string& hint() const { return hint_; }

 private:
  const char* position_;
  std::string hint_;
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

[[noreturn]] void not_modelled(std::string_view feature, std::string_view near = {}, std::string hint = {});
[[noreturn]] void past_limit(std::string_view what, std::size_t limit, std::string_view near = {});
[[noreturn]] void broken(std::string_view invariant);

/// Checked in optimised builds too.
inline void ensure(bool holds, std::string_view invariant) {
  if (!holds) broken(invariant);
}

}  // namespace replsim
