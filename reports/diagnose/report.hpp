#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "reports/logged_transaction.hpp"
#include "reports/run/report.hpp"
#include "reports/snapshot.hpp"
#include "reports/text_layout.hpp"

/// The result of diagnosing a real incident, as plain data.
namespace replsim {

/// One row in two states: before and after a change, or on a source and on its replica.
struct RowPair {
  /// Each is an SQL literal, or "?" where the evidence does not show the value.
  using Cells = std::vector<std::string>;

  std::string table;
  std::vector<std::string> columns;
  std::vector<bool> is_key;
  std::optional<Cells> first;  // none where there is no such row
  std::optional<Cells> second;
};

/// What makes a replica differ from its source.
enum class CauseKind : std::uint8_t {
  local_write,
  local_ddl,
  skipped_transaction,
  unsafe_statement,
  reordering,
  filtered_statement,
  unlogged_change
};
std::string_view name_of(CauseKind kind);

struct IncidentCause {
  CauseKind kind = CauseKind::local_write;
  std::string server;
  std::optional<LoggedTransaction> transaction;  // none if it was not logged
  Few<RowPair> rows;                             // before and after it
  std::string proof;
  std::string after;  // for a change that was not logged: the positions in the server's log that it lies between
  std::string before;
};

struct ReplicaStop {
  int error = 0;
  std::string message;
  bool is_receiver = false;
  std::string file;  // of the source's log
  std::uint64_t position = 0;
  std::optional<LoggedTransaction> transaction;  // none if the source's logs do not have it
  Few<RowPair> rows;                             // that it stopped at; several if it may be any of them
  bool is_reproduced = false;
  std::string replayed_message;  // of the error in the replay, if it was reproduced
};

struct TableDrift {
  std::string table;
  std::vector<std::string> definition;     // what would give the replica's table the source's definition
  Few<RowPair> rows;                       // on the source and on the replica
  std::optional<IncidentCause> cause;      // of the definition if that differs, or else as `row_cause`
  std::optional<IncidentCause> row_cause;  // of one of the rows
};

/// A transaction that only one of the two servers has applied.
struct OneSidedTransaction {
  enum class Effect : std::uint8_t { cause, changes_differing_rows, harmless, unknown };

  LoggedTransaction transaction;
  bool is_skipped = false;  // and not local to the replica
  Effect effect = Effect::unknown;
};
std::string_view name_of(OneSidedTransaction::Effect effect);

/// Something that could be done now, and what came of it in the model.
struct RecoveryChoice {
  std::string name;
  std::string outcome;
  bool is_sound = false;  // replication goes on, and leaves equal tables
  std::vector<std::string> statements;
};

struct ReplicaDiagnosis {
  std::string replica;
  std::string source;
  std::string compared;  // how far the two were compared, as a sentence; empty if they were not
  std::optional<ReplicaStop> stop;
  std::optional<IncidentCause> cause;  // of the stop, or without one of the earliest difference
  std::vector<TableDrift> differences;
  Few<OneSidedTransaction> one_sided;
  std::vector<RecoveryChoice> choices;

  bool has_fault() const { return stop || !differences.empty(); }
};

struct IncidentReport {
  std::vector<ReplicaDiagnosis> replicas;  // each after its source
  std::vector<std::string> doubts;         // what the evidence leaves unknown, so that it cannot show equal servers
  std::vector<std::string> notes;
  bool has_damaged_log = false;

  /// The first replica that has stopped, or else the first that differs. Null if there is none.
  const ReplicaDiagnosis* main_fault() const;
  ExitStatus status() const;
  std::string verdict() const;
};

/// The report in words, for the terminal and the page to lay out.
struct ReportSection {
  struct Entry {
    std::string label;
    std::string text;
    Few<RowPair> rows;
    std::array<std::string_view, 2> sides{"before", "after"};
    std::vector<std::string> statements;
  };

  std::string title;
  std::vector<Entry> entries;
};
std::vector<ReportSection> sections_of(const IncidentReport& report);

void write_incident(std::ostream& out, const IncidentReport& report, TerminalStyle style);
void write_incident_json(std::ostream& out, const IncidentReport& report);
/// What the page needs, as JSON.
std::string incident_page_data(const IncidentReport& report);

}  // namespace replsim
