#pragma once

#include "sim/commands/audit/schema/extract.hpp"
#include "sim/commands/audit/workload/sessions.hpp"

namespace replsim::audit {

/// What sets one run of a digest apart from another, as far as a verdict goes.
struct Circumstances {
  std::uint64_t traits = 0;
  std::string current_database;
  const SessionSettings* settings = nullptr;
  std::uint32_t schema_changes = 0;  // that the log had made by then
  TransactionState transaction = TransactionState::none;
  bool has_failed = false;

  bool in_transaction() const { return transaction != TransactionState::none; }
  bool follows_transactional_write() const { return transaction == TransactionState::has_written; }
};

/// The first run of a digest in some circumstances, which stands for all the others in them.
struct Occurrence {
  std::string sql;  // with its secrets masked, which no verdict depends on
  Place place;
  Circumstances circumstances;
  std::uint64_t transactional_write = 0;  // the line of the one that it follows
  std::string database;                   // that its names are in
  std::string problem;                    // why it cannot be judged, if so
  Extract extract;
  std::optional<Extract> on_replica;                            // where that has a schema of its own
  TransactionState transaction_after = TransactionState::none;  // the worst that it can leave, but for its role
};

/// The first run of a digest with literals that another release may take differently from those of its other runs.
struct Variant {
  std::string sql;
  Place place;
  std::string database;
  const SessionSettings* settings = nullptr;
  Extract extract;  // of the schema as it was then; `missing` says if that could not be had
};

/// What a statement does to its session.
enum class Role : std::uint8_t {
  none,
  begins,
  ends,
  commits_implicitly,
  uses,
  sets_settings,
  sets_variables,
  prepares
};

/// The statements that are the same but for their literals.
struct StatementDigest {
  std::string folded;
  std::string shown;  // as reports and allow-lists have it
  Role role = Role::none;
  bool is_learnt = false;  // the schema has taken in what it defines
  bool reads_table = false;
  bool reads_transactional_table = false;
  bool creates_temporary_table = false;
  VariableUse variables;
  std::string unfollowed_sets;    // text that may change its session's settings, in ways that are not followed
  std::string_view never_logged;  // why, if it is harmless in any circumstances
  std::vector<Occurrence> occurrences;
  static constexpr std::size_t most_variants = 100;
  std::map<std::size_t, Variant> variants;  // by a hash of those literals; kept only for a check of another release
  std::uint64_t runs = 0;
  std::uint64_t warned_runs = 0;  // these two by the error log
  std::uint64_t warning_lines = 0;

  /// A run may be in an error log and in another log too.
  std::uint64_t count() const { return std::max(runs, warned_runs); }
};

}  // namespace replsim::audit
