#pragma once

#include "model/binlog/event.hpp"
#include "model/exec/dml/target.hpp"

namespace replsim {

/// A replica's own triggers, as slave_run_triggers_for_rbr has row events fire them.
class RowTriggers {
 public:
  RowTriggers(Context& context, const Target& target, const TableMap& source);

  bool are_on() const { return mode_ != ReplicaTriggers::no; }
  /// Gives the new row as the triggers have left it.
  Row fire(sql::TriggerTiming timing, RowOperation operation, const Row& old_row, Row new_row) const;

 private:
  Context& context_;
  const Target& target_;
  ReplicaTriggers mode_;
};

/// Holds the tables that those triggers can reach from the running statement's. It may block the session.
void add_trigger_tables(Context& context);

}  // namespace replsim
