#pragma once

#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

/// The result of rehearsing a failover, as plain data.
namespace replsim {

struct Transactions {
  std::string gtids;
  std::optional<std::uint64_t> count = 0;  // MariaDB's positions do not tell

  bool empty() const { return gtids.empty(); }
  /// As in "2 errant transactions (...)", with a long set cut.
  std::string phrase(std::string_view adjective = {}) const;
};

struct FailoverHazard {
  std::string kind;
  std::vector<std::string> servers;
  std::string text;
  bool is_fault = false;  // so that a candidate is not clean
};

/// Something that the input lacks.
struct Unknown {
  std::string server;
  std::string what;
  std::string query;
};

/// From best to worst.
enum class Fate : std::uint8_t { catches_up, unknown, receives_errant, ahead, misses, stops, refused };
enum class Verdict : std::uint8_t { clean, open, not_clean };
std::string_view name_of(Fate fate);
std::string_view name_of(Verdict verdict);

struct Follower {
  std::string name;
  Fate fate = Fate::unknown;
  std::optional<int> io_errno;
  std::optional<int> sql_errno;  // only where it is sure to stop
  std::string detail;
  std::string source;                                          // that it then follows, if that is known
  std::optional<std::pair<std::string, std::uint64_t>> start;  // its file and position there, in a fleet without GTIDs
};

struct Candidate {
  std::string name;
  Verdict verdict = Verdict::open;
  std::string reason;
  Transactions lost;
  std::vector<std::string> holders;  // of any that are lost
  std::string loss;  // what promoting it with no repair loses, in sentences; empty in a fleet without GTIDs
  Transactions errant;
  std::vector<Follower> followers;
  std::optional<bool> can_rejoin;  // the old source
  std::string rejoin;
  std::vector<FailoverHazard> hazards;
  std::vector<Unknown> unknowns;
};

struct ErrantTransactions {
  Transactions transactions;
  std::string maker;  // empty if it is not in the input
  std::vector<std::string> holders;
  std::vector<std::string> changes;  // what each did, if logs were given
};

struct RunbookStep {
  std::string server;
  std::string purpose;
  std::vector<std::string> statements;  // none for what must be done by hand
};

struct Runbook {
  enum class Kind : std::uint8_t { failover, switchover, repointing };

  std::string candidate;  // the primary at its end
  Kind kind = Kind::failover;
  std::vector<RunbookStep> steps;
  std::vector<std::string> leaves;  // what is still wrong at its end
  std::vector<std::string> reminders;
  std::vector<Unknown> unknowns;
  std::vector<std::string> doubts;  // those of the diagnosis
  bool is_by_position = false;      // and so worked out from logs, instead of being run in the model

  ExitStatus status() const;
  /// One line that says how things stand once it has been run.
  std::string verdict() const;
};

/// What has failed.
struct Diagnosis {
  enum class Kind : std::uint8_t {
    dead_primary,
    dead_relay,
    dead_leaf,
    unreachable,
    not_replicating,
    healthy,
    two_writable
  };

  Kind kind = Kind::healthy;
  std::vector<std::string> servers;  // that the kind is about
  std::string text;
  std::vector<std::string> orphans;  // replicas of a dead relay
  std::vector<std::string> writable_replicas;
  std::vector<std::string> doubts;  // each makes the answer open, whatever the ranking

  bool is_open() const { return !doubts.empty(); }
};
std::string_view name_of(Diagnosis::Kind kind);
/// As in "db1.txt:12".
std::string place_of(const UnreadLines& lines);

struct Rehearsal {
  struct Link {
    std::string name;
    std::string source;  // empty for the old source
    std::string release;
    bool is_dead_relay = false;
  };

  Diagnosis diagnosis;
  std::vector<UnreadLines> unread;
  std::string source;
  bool is_source_alive = false;
  bool has_gtids = true;
  bool has_logs = false;
  std::string warning;  // that must be read with the recommendation
  std::vector<Link> servers;
  std::vector<Candidate> candidates;  // the best first; none if only the primary has a status
  std::vector<ErrantTransactions> errant;
  std::vector<FailoverHazard> hazards;  // whichever is promoted
  std::vector<Unknown> unknowns;        // likewise
  std::vector<std::string> notes;
  std::optional<Runbook> runbook;  // that was asked for, or that re-points the orphans of a dead relay

  /// The primary if it is to stay so, and otherwise the best candidate.
  const std::string& recommended() const;
  /// The first line of the report.
  std::string recommendation() const;
  ExitStatus status() const;
};

/// The first few, and how many more there are.
std::string list_names(std::span<const std::string> names);

void write_rehearsal(std::ostream& out, const Rehearsal& rehearsal, TerminalStyle style);
/// As SQL, with all else in comments.
void write_runbook(std::ostream& out, const Runbook& runbook);
void write_rehearsal_json(std::ostream& out, const Rehearsal& rehearsal);

}  // namespace replsim
