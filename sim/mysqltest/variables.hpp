#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace replsim::mysqltest {

/// Text that a test has computed.
struct TestValue {
  std::string text;
  std::string inexact;  // names what it came from, if a real server might have given other text
};

/// Names are in any letter case. A test sees the variables of mysql-test-run, and never the environment of the host.
class Variables {
 public:
  /// Empty if it was never set.
  const TestValue& operator[](std::string_view name) const;
  const std::string& text(std::string_view name) const { return (*this)[name].text; }
  bool is_true(std::string_view name) const;
  /// `otherwise` if it is not true.
  std::string text_or(std::string_view name, std::string_view otherwise) const;
  void set(std::string_view name, TestValue value);
  void set(std::string_view name, std::string text) { set(name, TestValue{std::move(text)}); }
  /// Replaces each $name, and drops the backslash of an escaped $, quote or backslash.
  TestValue expand(std::string_view text);

 private:
  std::map<std::string, TestValue, std::less<>> values_;
  std::size_t bytes_expanded_ = 0;
};

/// Anything is true that is not empty and does not start with the number 0.
bool is_true(std::string_view text);
/// Of the name at the start of the text.
std::size_t name_size(std::string_view text);

}  // namespace replsim::mysqltest
