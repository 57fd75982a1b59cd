#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/cluster/world.hpp"
#include "reports/diagnostic.hpp"

/// The result of running one scenario, as plain data for the renderers.
namespace replsim {

struct StepReport {
  struct Details {
    Condition error;
    std::vector<Condition> warnings;
    std::shared_ptr<const ResultSet> rows;
  };

  std::uint32_t file = 0;  // into RunReport::files
  std::uint32_t line = 0;
  std::uint64_t affected = 0;
  bool waited = false;
  std::shared_ptr<const Details> details;  // null for the great majority, which have none
};

/// In the order in which they are reported: a cause before what follows from it.
enum class FindingKind : std::uint8_t {
  loop,
  lost_write,
  two_writable,
  replay_failed,
  dropped_events,
  divergence,
  replication_stopped,
  gtid_reused,
  errant_gtid,
  orphan,
  no_writable,
  schema_difference,
  auto_increment_collision,
  scheduled_event,
  unsafe_statement,
  behind,
  filtered,
};
inline constexpr std::array<std::string_view, 17> finding_names{"loop",
                                                                "lost-write",
                                                                "two-writable",
                                                                "replay-failed",
                                                                "dropped-events",
                                                                "divergence",
                                                                "replication-stopped",
                                                                "gtid-reused",
                                                                "errant-gtid",
                                                                "orphan",
                                                                "no-writable",
                                                                "schema-difference",
                                                                "auto-increment-collision",
                                                                "scheduled-event",
                                                                "unsafe-statement",
                                                                "behind",
                                                                "filtered"};
inline std::string_view name_of(FindingKind kind) { return finding_names[static_cast<std::size_t>(kind)]; }

/// Why something happened, and what to do about it.
struct Cause {
  std::string rule;
  std::string why;
  std::string fix;
};

/// What two servers hold differently, side by side.
struct Difference {
  using Cells = std::vector<std::optional<std::string>>;
  struct Pair {
    std::optional<Cells> source;
    std::optional<Cells> replica;
  };

  std::vector<std::string> columns;
  std::vector<Pair> pairs;  // the first few
  std::size_t total = 0;
  std::vector<std::size_t> key;  // into `columns`; empty without a primary key
};

struct Finding {
  FindingKind kind = FindingKind::divergence;
  bool is_fault = true;
  std::vector<std::string> servers;  // the source first
  std::string table;
  std::string summary;
  std::optional<Place> place;
  std::string event;
  Cause cause;
  std::optional<Difference> difference;
  std::vector<std::pair<std::string, std::string>> details;  // each a word in lower case, and its text
  int error = 0;
  bool expected = false;
  bool is_resolved = false;  // it came and went before the end
};

/// An .expect that applied, or something that one should have expected.
struct Check {
  Place place;
  std::string failure;  // empty if it held
};

enum class ExitStatus : std::uint8_t { ok = 0, fault = 1, bad_input = 2, inconclusive = 3, internal_error = 70 };

struct StatementError {
  Place place;
  Condition error;

  /// As in "1062: Duplicate entry".
  std::string text() const { return fmt::format("{}: {}", error.number(), error.message); }
};

/// What is particular to a test of mysql-test-run. Its failure is its only check.
struct TestSummary {
  std::string combination;          // that the report is of, such as "row"; empty if it has only one
  std::vector<std::string> passed;  // of its combinations
  std::string skipped;              // why, if every one was
  std::string result_file;
  std::set<std::string> not_compared;  // with that file
  std::string output;
};

struct RunReport {
  std::string file;
  std::string title;
  std::optional<Diagnostic> refusal;  // with one, there is no verdict and nothing below is filled in

  std::shared_ptr<const std::string> script;
  std::vector<std::string> files;
  std::vector<StepReport> steps;
  std::size_t unlisted_steps = 0;  // that a served session has trimmed
  World world;
  std::vector<Finding> findings;
  std::vector<std::pair<ServerId, ServerId>> compared;  // sources and replicas
  bool loops = false;
  std::vector<Check> checks;
  std::vector<StatementError> errors;  // the first few that nothing expected
  std::size_t error_count = 0;
  std::size_t client_error_count = 0;  // of those, the ones that the clients of a served fleet got, and dealt with
  std::vector<Remark> notes;
  std::vector<Remark> doubts;  // with any, the run has no verdict on what the scenario asked
  bool has_expectations = false;
  std::string command_failure;  // of the command that `serve` ran
  std::optional<TestSummary> test;

  /// The first that is still there at the end, expected or not. Null if there is none.
  const Finding* lasting_fault() const;
  bool is_skipped() const { return test && !test->skipped.empty(); }
  ExitStatus status() const;
  /// Such as "STATEMENT FAILED: error 1062 at line 5", if any failed that no .expect allows. Else empty.
  std::string failures() const;
  /// One line that says how it went.
  std::string verdict() const;
};

/// Each with its line.
std::vector<std::string> notes_of(const RunReport& report);
std::string count_of(std::size_t count, std::string_view noun);
/// The line with which the mysql client ends its answer.
std::string summary_of(const Outcome& outcome);

}  // namespace replsim
