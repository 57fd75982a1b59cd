#pragma once

#include "model/exec/settings.hpp"
#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {

/// A mechanical change to a statement's text.
struct TextRewrite {
  enum class Kind : std::uint8_t {
    order_before_limit,  // `at` is the LIMIT's first number
    order_at_end,
    order_aggregate,
    use_variable,  // work out the call beforehand
    use_now,
    drop_limit,
  };
  Kind kind = Kind::order_at_end;
  std::string_view at;
  std::string text;  // to add
};

/// A way in which a replica might get another result. Only a witness can show that it does.
struct NondeterminismRisk {
  /// The first three show on any replica, if at all.
  enum class Kind : std::uint8_t {
    server_value,
    replica_differs,
    other,
    clock,
    row_order,
    spelling,  // of text that compares as equal
    rounding,  // of a sum of floating-point numbers
    key_order,
    counter_gap,
    interleaved_ids,
    logged_late,
  };
  Kind kind = Kind::other;
  std::string why;
  std::optional<TextRewrite> text_rewrite;
};

/// Whether a replica that has the same rows, and runs the statement's text, must end with the same rows. With no risk,
/// it must, on these grounds.
struct Argument {
  std::vector<NondeterminismRisk> risks;
  std::vector<std::string> grounds;
  std::vector<TextRewrite> quieting;  // these change no result, and spare it a warning

  bool has(NondeterminismRisk::Kind kind) const {
    return std::ranges::count(risks, kind, &NondeterminismRisk::kind) > 0;
  }
};

/// `settings` are the session's, and `globals` the servers'. Throws Refusal for what it cannot follow.
Argument argue(const sql::Statement& statement, const Surroundings& surroundings, const Settings& settings,
               const Settings& globals);

}  // namespace replsim::audit
