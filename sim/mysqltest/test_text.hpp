#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/provenance.hpp"
#include "model/policy/policy.hpp"

namespace replsim::mysqltest {

/// The lines of a test that is being written, in the idiom of one release. Whatever it is given stays text.
class TestText {
 public:
  /// Stands for the $ of a variable in a statement, since any other $ is the statement's own.
  static constexpr char variable_mark = '\x01';

  explicit TestText(Policy policy) : policy_(std::move(policy)) {}

  void line(std::string_view text) { text_.append(text).push_back('\n'); }
  void comment(std::string_view text);
  void let(std::string_view name, std::string_view value);
  /// By its name in MariaDB.
  void source(std::string_view include);
  /// Unless that is the current one.
  void use(const std::string& connection);
  /// After a command that has changed the current one.
  void note_connection(std::string name) { connection_ = std::move(name); }
  /// Throws Refusal if mysqltest would not read it back as it is.
  void statement(std::string_view sql, bool is_sent = false);
  void expect_error(int number);

  const std::string& text() const { return text_; }

 private:
  Policy policy_;
  std::string text_;
  std::string connection_;
};

}  // namespace replsim::mysqltest
