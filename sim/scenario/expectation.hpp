#pragma once

#include <variant>

#include "reports/run/report.hpp"

namespace replsim {

/// What an .expect line says. docs/scenarios.md gives the forms.
struct Expectation {
  struct Found {
    FindingKind kind;
    std::string table;
  };
  struct Consistent {};
  struct Raised {
    bool is_error = true;
    std::optional<int> number;
  };
  struct Waited {};
  struct Affected {
    std::uint64_t count = 0;
  };
  struct Returned {
    std::vector<Difference::Cells> rows;
  };
  struct Logged {
    std::vector<std::vector<std::string>> groups;  // the start of each event's name
  };
  struct ErrorLogged {
    std::string text;
    std::optional<int> lines;
  };
  struct ReplicaState {
    enum class Kind : std::uint8_t { running, stopped, behind };
    Kind kind = Kind::running;
    std::optional<int> error;
  };
  /// [server.]option=a,b or [server.]option!=a,b
  struct When {
    std::string_view server;
    std::string_view option;
    bool equal = true;
    std::vector<std::string_view> values;
  };

  std::variant<Found, Consistent, Raised, Waited, Affected, Returned, Logged, ErrorLogged, ReplicaState> claim;
  bool negated = false;
  std::vector<std::string_view> servers;
  std::vector<When> conditions;

  bool is_about_statement() const {
    return std::holds_alternative<Raised>(claim) || std::holds_alternative<Waited>(claim) ||
           std::holds_alternative<Affected>(claim) || std::holds_alternative<Returned>(claim);
  }
};

/// `text` is what follows ".expect". Throws Refusal.
Expectation parse_expectation(std::string_view text);

/// Splits at white space outside quotes, and stops at a comment. Quotes are kept.
std::vector<std::string_view> directive_words(std::string_view text);
std::string_view unquoted(std::string_view word);

}  // namespace replsim
