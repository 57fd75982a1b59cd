#pragma once

#include "model/policy/rules.hpp"
#include "reports/junit.hpp"
#include "reports/text_layout.hpp"

/// The results of `policy trace` and `policy diff`, as plain data, and their renderers.
namespace replsim {

/// What is compared of a run, each part as text that a person can read.
struct Behaviour {
  std::vector<std::string> faults;  // sorted
  std::string log;
  std::string warnings;
  std::string results;  // errors, query results, and the source's rows

  std::size_t rows_differing = 0;  // counted for scripts, not patterns

  std::string verdict() const;
};

struct TracedMove {
  std::string name;
  std::string sql;
  std::vector<std::string> events;  // what became of each
};

struct DecidingRule {
  const RuleInfo* rule = nullptr;
  std::string value;
  std::string other_value;
  Behaviour otherwise;
};

struct Trace {
  std::string pattern;
  std::string scenario;
  RunReport run;
  std::string log;
  std::vector<TracedMove> moves;
  std::vector<DecidingRule> rules;
};

/// A rule or an option in which two policies differ.
struct PolicyDifference {
  const RuleInfo* rule = nullptr;  // null for an option
  std::string_view name;
  std::optional<std::string> before;  // nothing for an option that is left at its default
  std::optional<std::string> after;

  bool operator==(const PolicyDifference&) const = default;
};

/// In the order in which they are reported.
enum class ChangeKind : std::uint8_t { regression, fix, results, warnings, log };

std::string_view name_of(ChangeKind kind);

struct ChangeExample {
  Behaviour before;
  Behaviour after;
  std::string old_scenario;
  std::string new_scenario;
  std::string cited_line;  // of a built-in script, with its text: the first whose results or warnings change
};

/// The cases that one cause changes in one way.
struct PolicyChange {
  static constexpr std::size_t most_listed = 200;
  struct Case {
    std::string name;  // a pattern, a kind of statement or a file
    std::string format;
  };
  ChangeKind kind = ChangeKind::regression;
  std::vector<PolicyDifference> causes;  // all are needed
  std::size_t count = 0;
  std::vector<Case> cases;             // the shortest
  ChangeExample example;               // the first of those
  std::set<std::string> blamed_lines;  // of the users' files that are among the cases, each with its file and text
};

/// The files that are tests of mysql-test-run. One that is refused does not stop the comparison.
struct DiffedTests {
  std::set<std::string> compared;
  std::map<std::string, std::string> refused;            // in some format, and why
  std::map<std::string, std::set<std::string>> changed;  // each as in "changed log under ROW"
};

struct PolicyDiff {
  std::string before;
  std::string after;
  std::size_t depth = 0;
  std::size_t patterns = 0;
  std::size_t statement_kinds = 0;
  std::size_t files = 0;
  std::vector<std::string> formats;
  std::size_t runs = 0;
  std::map<std::string, std::string> left_out;  // kinds of statement, and why
  std::set<std::string> notes;
  DiffedTests tests;
  std::set<std::string> differing;  // the rules and options in which the two policies differ
  std::vector<PolicyChange> changes;

  std::size_t count(ChangeKind kind) const;
  /// Those of `differing` that changed no case. They may still matter after a crash, under lag, or for other SQL.
  std::vector<std::string> not_exercised() const;
  ExitStatus status() const { return count(ChangeKind::regression) > 0 ? ExitStatus::fault : ExitStatus::ok; }
  std::string verdict() const;
};

/// What a shard has found. Its `diff` has no changes yet, and counts only its own runs.
struct PartialDiff {
  PolicyDiff diff;
  std::map<std::size_t, std::vector<PolicyChange>> pieces;  // by their place in the whole
};

void write_trace(std::ostream& out, const Trace& trace, TerminalStyle style);
void write_diff(std::ostream& out, const PolicyDiff& diff, TerminalStyle style);
/// One for each group of changes, of which a regression fails; or one that passes, if nothing changed.
std::vector<TestCase> test_cases_of(const PolicyDiff& diff);

// In json.cpp.
void write_trace_json(std::ostream& out, const Trace& trace);
void write_diff_json(std::ostream& out, const PolicyDiff& diff);

}  // namespace replsim
