#pragma once

#include <bitset>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/base/error.hpp"
#include "model/sql/lexer.hpp"

/// Where releases differ, the difference is a named rule. A profile is a value for each, and no other code asks
/// which release it is modelling.
namespace replsim {

enum class Rule : std::uint8_t;

struct RuleSetting {
  Rule rule;
  std::string value;

  bool operator==(const RuleSetting&) const = default;
};

class Policy {
 public:
  static constexpr std::string_view default_profile = "mysql-8.4";

  /// Refuses a profile that is not modelled.
  static Policy named(std::string_view profile, std::string_view near = {});

  /// With these values in place of its own. The caller has checked them.
  Policy with(std::span<const RuleSetting> settings) const;

  /// The profile that it started from.
  std::string_view profile() const { return resolved_->profile; }
  std::string_view value(Rule rule) const { return resolved_->values[static_cast<std::size_t>(rule)]; }
  bool is_on(Rule rule) const { return resolved_->on[static_cast<std::size_t>(rule)]; }
  std::int64_t number(Rule rule) const { return resolved_->numbers[static_cast<std::size_t>(rule)]; }
  /// Whether another rule's value leaves it without effect.
  bool is_idle(Rule rule) const;
  /// Whether the rule's list has the word.
  bool lists(Rule rule, std::string_view word) const;
  /// Before sql_mode has its say.
  const sql::Dialect& dialect() const { return resolved_->dialect; }
  /// What its release has.
  const Inventory& inventory() const { return *resolved_->dialect.inventory; }
  /// Null unless it has that built-in function.
  const Inventory::Entry* function(std::string_view name) const;
  /// "mysql" or "mariadb". It says whose files the release can open; behaviour goes by rules.
  std::string_view product() const;
  /// Data goes forward within one flavour, and never back.
  bool opens_data_of(const Policy& writer) const;
  /// The condition under the number that this release gives it.
  Condition shown(Condition condition) const;

 private:
  struct Resolved {
    std::string profile;
    std::vector<std::string> values;
    std::vector<std::int64_t> numbers;
    std::bitset<256> on;
    sql::Dialect dialect;
    std::map<ErrorCode, ErrorCode> error_numbers;
  };
  Policy(std::string_view profile, std::vector<std::string> values);

  std::shared_ptr<const Resolved> resolved_;
};

}  // namespace replsim
