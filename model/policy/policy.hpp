#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// Where releases differ, the difference is a named rule. A profile is a value for each, and no other code asks
/// which release it is modelling.
namespace replsim {

enum class Rule : std::uint8_t {
  server_version,
  default_binlog_format,
  default_collation,
  default_sql_mode,
  mixed_keeps_temporary_tables_out,
  create_select_is_atomic,
};
inline constexpr std::size_t rule_count = 6;

struct RuleInfo {
  std::string_view name;
  std::string_view values;
  std::string_view explanation;
  std::string_view origin;
};

const RuleInfo& info(Rule rule);

class Policy {
 public:
  static constexpr std::string_view default_profile = "mysql-8.4";

  /// Refuses a profile that is not modelled.
  static Policy named(std::string_view profile, std::string_view near = {});

  std::string_view profile() const { return profile_; }
  std::string_view value(Rule rule) const { return (*values_)[static_cast<std::size_t>(rule)]; }
  bool is_on(Rule rule) const { return value(rule) == "on"; }
  /// What versioned comments are compared with: 8.4.2 is 80402.
  int comment_version() const { return comment_version_; }

 private:
  using Values = std::array<std::string_view, rule_count>;
  Policy(std::string_view profile, const Values& values);

  std::string_view profile_;
  const Values* values_;
  int comment_version_ = 0;
};

}  // namespace replsim
