#pragma once

#include "sim/failover/drill.hpp"
#include "sim/failover/history.hpp"

namespace replsim {

/// The steps of a runbook that give a stopped replica transactions, or their GTIDs.
class Repairs {
 public:
  /// `helpers` are the servers that may be caught up from.
  Repairs(const Fleet& fleet, const History& history, std::vector<ServerId> helpers)
      : fleet_(fleet), history_(history), helpers_(std::move(helpers)) {}

  /// Adds to the present step. Returns whether the model covers that pair of releases.
  bool point(Drill& drill, ServerId id, ServerId source, std::int64_t delay) const;
  /// Gets as many of those as it can, or none if its applier has stopped on an error, as it would again.
  void catch_up(Drill& drill, ServerId id, const GtidSet& wanted) const;
  /// Does nothing on MariaDB, whose positions need no such repair.
  void inject(Drill& drill, ServerId id, const GtidSet& set, const std::string& why) const;

 private:
  std::vector<ServerId> helpers(const Drill& drill, ServerId id, const GtidSet& lacking) const;
  bool catch_up_from(Drill& drill, ServerId id, ServerId helper, const GtidSet& lacking) const;

  const Fleet& fleet_;
  const History& history_;
  std::vector<ServerId> helpers_;
};

}  // namespace replsim
