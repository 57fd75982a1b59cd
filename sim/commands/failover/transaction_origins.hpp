#pragma once

#include "reports/failover/report.hpp"
#include "sim/commands/failover/fleet_logs.hpp"
#include "sim/commands/failover/gtid_histories.hpp"

namespace replsim {

/// Which of the fleet's transactions came through the old source, and which are errant.
class TransactionOrigins {
 public:
  explicit TransactionOrigins(const Fleet& fleet);

  /// On the assumption that logs are kept.
  std::span<const GtidHistory> histories() const { return histories_; }
  const GtidHistory& of(ServerId id) const { return histories_[id]; }
  /// What the old source is known to have had, with what earlier sources made.
  const GtidSet& inherited() const { return inherited_; }
  const GtidSet& errant() const { return errant_; }
  GtidSet made_by(const GtidSet& set, ServerId id) const;

  Transactions describe(const GtidSet& set) const;
  std::vector<ErrantTransactions> describe_errant(const FleetLogs& logs) const;
  std::vector<std::string> notes() const;
  /// What only the old source could settle, if it has not shown its GTIDs.
  std::vector<Unknown> unknowns() const;

 private:
  GtidSet shared_by_direct_replicas() const;
  GtidSet made_by(const GtidSet& set, const std::string& uuid, std::uint32_t server_id) const;

  const Fleet& fleet_;
  std::vector<GtidHistory> histories_;
  GtidSet inherited_;
  GtidSet errant_;
};

}  // namespace replsim
