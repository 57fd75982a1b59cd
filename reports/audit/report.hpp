#pragma once

#include <ostream>

#include "reports/junit.hpp"
#include "reports/text_layout.hpp"

/// The result of auditing a workload, as plain data, and its renderers.
namespace replsim::audit {

/// From best to worst.
enum class Safety : std::uint8_t { safe, unknown, diverges };
std::string_view name_of(Safety safety);

/// A scenario in which the statement leaves a replica with other rows, or stops it.
struct Witness {
  std::string scenario;
  std::string rests_on;
  bool is_forced = false;  // by a directive that no real server can be made to follow
  std::string file;        // if it was written out
};

/// What becomes of a digest under one set of options: the worst of all the circumstances that it ran in.
struct Judgement {
  Safety safety = Safety::unknown;
  std::string why;
  bool is_covered = true;  // false if the statement could not be read, or is not modelled
  bool is_logged_as_rows = false;
  UnsafeReasons warned;
  Condition error;  // that the server would answer with
  std::optional<Witness> witness;
  std::string sql;  // of the run that it is about
  Place place;
  bool stops_replica = false;  // it fails on the target, and the audited release logs its text

  bool fails() const { return error.code != ErrorCode::none; }
};

struct Rewrite {
  std::string sql;
  std::string needs;  // an option, without which it is not safe
  bool warns = false;
};

struct AuditedDigest {
  std::string digest;
  std::uint64_t count = 0;
  std::uint64_t warning_lines = 0;  // in the error logs given
  bool is_logged = true;
  bool is_allowed = false;
  Judgement as_configured;
  Judgement as_statement;
  Judgement as_mixed;
  std::optional<Judgement> on_target;
  std::optional<Rewrite> rewrite;

  bool warns() const { return !as_configured.warned.empty() || warning_lines > 0; }
  bool is_false_alarm() const { return warns() && as_configured.safety == Safety::safe; }
  bool fails_on_target() const { return on_target && on_target->fails(); }
  /// Whether the target changes its error, its verdict or its warning.
  bool changes_on_target() const;
  /// Before the allow-list has its say.
  ExitStatus status() const;
};

struct AuditedFile {
  std::string name;
  std::string form;
  std::uint64_t statements = 0;
};

struct KeylessTable {
  std::string name;
  std::uint64_t changes = 0;  // runs of statements that update or delete its rows
};

/// A statement of the schema or a line of an option file that the target release does not accept.
struct TargetProblem {
  Place place;
  std::string text;
  Condition error;  // with no code for an option
};

struct AuditReport {
  std::string profile;
  std::string format;                 // the binlog_format that `as_configured` is about
  std::string target;                 // empty if there is none
  bool is_for_other_release = false;  // the target is one
  std::vector<AuditedFile> files;
  std::vector<AuditedDigest> digests;  // the worst first; then unwarned risks and false alarms; then the most frequent
  std::vector<KeylessTable> keyless;
  std::vector<TargetProblem> target_problems;
  std::vector<UnreadLines> unread;
  std::vector<Remark> notes;

  struct Share {
    std::uint64_t part = 0;
    std::uint64_t whole = 0;
  };
  std::uint64_t unread_lines() const;
  /// Of the input, in which each unread line counts as a statement.
  Share coverage() const;
  /// Of the error log's warnings: those counted in it if one was given, and else those that the workload would cause.
  Share false_alarms() const;
  bool has_error_log() const;
  ExitStatus status() const;
};

void write_report(std::ostream& out, const AuditReport& report, bool lists_all, TerminalStyle style);
void write_json(std::ostream& out, const AuditReport& report);
std::vector<TestCase> test_cases_of(const AuditReport& report);

}  // namespace replsim::audit
