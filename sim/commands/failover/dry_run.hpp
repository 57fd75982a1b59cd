#pragma once

#include "reports/failover/report.hpp"
#include "sim/commands/failover/admin_statements.hpp"
#include "sim/runner/serial_runner.hpp"

namespace replsim {

/// A runbook that is run in the model as it is written. A copy is a trial, to keep or to drop.
class FailoverDryRun {
 public:
  FailoverDryRun(const Fleet& fleet, World staged) : fleet_(&fleet), runner_(std::move(staged)) {}

  void begin_step(ServerId server, std::string purpose);
  /// A step with no SQL, for a server that does not answer.
  void fence_by_hand(const std::string& server, std::string purpose);
  /// Lets clients write to the step's server. Throws Refusal while any other server may take writes too.
  void open_writes();
  /// Adds it to the step, and lets replication run. Throws Refusal if it fails, is a wait that does not end well, or
  /// turns read_only off while any other server may take writes.
  void run(const std::string& statement);
  /// Adds a statement to the current runbook step that waits for the GTIDs in `wanted` that its server has executed in
  /// the model. On MariaDB it waits for the server's gtid_slave_pos. It adds nothing if that is empty.
  void wait_for(const GtidSet& wanted);
  void leave(std::string text) { leaves_.push_back(std::move(text)); }
  /// Notes that a step needs something from that server's log.
  void rely_on(ServerId id) { logs_read_.insert(id); }

  /// Whether the replica is attached, and would get the primary's next write.
  bool keeps_up(ServerId replica, ServerId primary) const;
  World& world() { return runner_.world(); }
  const World& world() const { return runner_.world(); }
  const GtidSet& purged(ServerId id) const { return world().server(id).binlog.purged; }
  const GtidSet& executed(ServerId id) const { return world().server(id).binlog.executed; }
  const std::vector<RunbookStep>& steps() const { return steps_; }
  const std::vector<std::string>& leaves() const { return leaves_; }
  const std::set<ServerId>& logs_read() const { return logs_read_; }

 private:
  bool is_read_only(ServerId id) const;
  void check_others_are_fenced() const;

  const Fleet* fleet_;
  SerialRunner runner_;
  ServerId server_ = 0;
  std::vector<RunbookStep> steps_;
  std::vector<std::string> leaves_;
  std::set<ServerId> logs_read_;
  std::set<std::string> fenced_by_hand_;
};

}  // namespace replsim
