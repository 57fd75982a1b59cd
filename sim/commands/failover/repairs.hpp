#pragma once

#include "sim/commands/failover/dry_run.hpp"
#include "sim/commands/failover/transaction_origins.hpp"

namespace replsim {

/// The steps of a runbook that give a stopped replica transactions, or their GTIDs.
class Repairs {
 public:
  /// `helpers` are the servers that may be caught up from.
  Repairs(const Fleet& fleet, const TransactionOrigins& origins, std::vector<ServerId> helpers)
      : fleet_(fleet), origins_(origins), helpers_(std::move(helpers)) {}

  /// Adds to the present step. Returns whether the model covers that pair of releases.
  bool point(FailoverDryRun& dry_run, ServerId id, ServerId source, std::int64_t delay) const;
  /// Adds runbook steps in which the replica fetches as many of the `wanted` GTIDs as it can from the helper servers.
  /// It adds none if the replica's applier has stopped on an error, since it would stop again.
  void catch_up(FailoverDryRun& dry_run, ServerId id, const GtidSet& wanted) const;
  /// Does nothing on MariaDB, whose positions need no such repair.
  void inject(FailoverDryRun& dry_run, ServerId id, const GtidSet& set, const std::string& why) const;

 private:
  std::vector<ServerId> helpers(const FailoverDryRun& dry_run, ServerId id, const GtidSet& lacking) const;
  bool catch_up_from(FailoverDryRun& dry_run, ServerId id, ServerId helper, const GtidSet& lacking) const;

  const Fleet& fleet_;
  const TransactionOrigins& origins_;
  std::vector<ServerId> helpers_;
};

}  // namespace replsim
