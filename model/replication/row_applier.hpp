#pragma once

#include <functional>

#include "model/binlog/event.hpp"
#include "model/exec/context.hpp"

/// Applies row events: it looks each row up and changes it. Only slave_run_triggers_for_rbr makes it fire triggers.
namespace replsim {

/// How far an event has been applied, so that it can go on after a wait.
struct RowProgress {
  std::size_t row = 0;
  std::optional<Scan> scan;                           // without a key: the pass over the table,
  std::multimap<std::string, std::size_t> unmatched;  // the rows that it has yet to find,
  Row found;                                          // and the one that it is at
};

/// Opens the tables of one statement's row events, and checks that their columns fit. A filtered event has no table.
/// This and the next return false if they must wait.
[[nodiscard]] bool open_tables_for(Context& context, std::span<const Event> events,
                                   std::span<const std::optional<ObjectName>> tables);

/// `tolerates` says whether to go on without a row that is missing, duplicate or against a foreign key.
[[nodiscard]] bool apply_rows(Context& context, const Rows& event, const ObjectName& table, RowProgress& progress,
                              const std::function<bool(const Condition&)>& tolerates);

}  // namespace replsim
