#include "model/policy/policy.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr std::array<RuleInfo, rule_count> rules{{
    {"server-version", "a release number", "What VERSION() gives, and which versioned comments are run.",
     "The release"},
    {"default-binlog-format", "STATEMENT, ROW, MIXED", "The format where none is configured.", "ROW from MySQL 5.7.7"},
    {"default-collation", "a collation", "The collation of new databases and connections.", "utf8mb4 from MySQL 8.0"},
    {"default-sql-mode", "a list of modes", "The sql_mode where none is configured.", "Strict from MySQL 5.7"},
    {"mixed-keeps-temporary-tables-out", "on, off",
     "Under MIXED, nothing done to a temporary table is logged, and a statement that reads one is logged as rows.",
     "MySQL 8.0"},
    {"create-select-is-atomic", "on, off",
     "Logged as rows, CREATE TABLE ... SELECT into InnoDB is one transaction, and so is allowed with GTIDs.",
     "MySQL 8.0.21"},
}};

struct Profile {
  std::string_view name;
  std::array<std::string_view, rule_count> values;
};

constexpr std::array<Profile, 1> profiles{{
    {"mysql-8.4",
     {"8.4.2", "ROW", "utf8mb4_0900_ai_ci",
      "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_"
      "SUBSTITUTION",
      "on", "on"}},
}};

}  // namespace

const RuleInfo& info(Rule rule) { return rules[static_cast<std::size_t>(rule)]; }

Policy::Policy(std::string_view profile, const Values& values) : profile_(profile), values_(&values) {
  for (const std::string_view part : split(value(Rule::server_version), '.')) {
    comment_version_ = comment_version_ * 100 + static_cast<int>(parse_integer(part).value_or(0));
  }
}

Policy Policy::named(std::string_view profile, std::string_view near) {
  std::vector<std::string> names;
  for (const Profile& known : profiles) {
    if (same_word(known.name, profile)) return {known.name, known.values};
    names.emplace_back(known.name);
  }
  not_modelled(fmt::format("profile {}", profile), near, "the profiles are: " + join(names, ", "));
}

}  // namespace replsim
