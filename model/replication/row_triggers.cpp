#include "model/replication/row_triggers.hpp"

#include <algorithm>

#include "model/exec/transaction.hpp"

namespace replsim {
namespace {

ReplicaTriggers replica_triggers(const Context& context) {
  return context.session.is_applier ? context.server.globals.as<ReplicaTriggers>(Variable::run_triggers_for_rbr)
                                    : ReplicaTriggers::no;
}

}  // namespace

RowTriggers::RowTriggers(Context& context, const Target& target, const TableMap& source)
    : context_(context), target_(target), mode_(replica_triggers(context)) {
  if (target.schema().triggers.empty() || (source.has_triggers() && mode_ != ReplicaTriggers::enforce))
    mode_ = ReplicaTriggers::no;
}

Row RowTriggers::fire(sql::TriggerTiming timing, RowOperation operation, const Row& old_row, Row new_row) const {
  if (mode_ == ReplicaTriggers::no) return new_row;
  std::vector<Value> values(new_row.begin(), new_row.end());

  Execution run = context_.is_blocked() ? Execution::blocked() : Execution{};
  for (TriggerCursor triggers; run.is_done();) {
    FramePtr trigger = triggers.next(context_, target_, timing, operation, old_row, values);
    if (!trigger) break;
    FrameStack frames;
    frames.push(std::move(trigger));

    run = frames.run(context_);
  }
  if (run.is_blocked()) not_modelled("a lock wait in a row event that fires triggers");
  if (run.has_failed()) throw SqlError(run.error);
  if (!new_row) return {};
  target_.generate(context_, values);
  return Row::moved_from(values);
}

void add_trigger_tables(Context& context) {
  if (replica_triggers(context) == ReplicaTriggers::no) return;
  std::vector<TableUse>& uses = context.session.running.statement.facts.tables;
  std::vector<sql::TableMention> written;
  written.reserve(uses.size());
  for (const TableUse& use : uses)
    written.push_back({use.schema->name, {RowOperation::insert, RowOperation::update, RowOperation::erase}});
  for (const TableUse& use : gather_facts(context, {}, written).tables) {
    if (std::ranges::count(uses, use.id, &TableUse::id) == 0 && !hold_for_statement(context, uses.emplace_back(use)))
      return;
  }
}

}  // namespace replsim
