#include "sim/commands/explore/worker_order.hpp"

#include "model/storage/myisam_row.hpp"

namespace replsim {
namespace {

bool has_only_same_key(const TableSchema& source, const TableSchema& own) {
  return source.has_primary_key() && own.has_primary_key() &&
         source.indexes.front().parts == own.indexes.front().parts &&
         std::ranges::count_if(own.indexes, &Index::is_unique) == 1 &&
         std::ranges::equal(source.columns, own.columns, {}, &Column::type, &Column::type);
}

/// In MyISAM, any other change decides where later rows are stored.
bool keeps_storage_order(const Rows& rows, const TableSchema& own) {
  return own.is_transactional() ||
         (own.engine == Engine::myisam && rows.operation == RowOperation::update && !has_dynamic_rows(own));
}

bool touches_only_its_keys(const Rows& rows, const Store& store) {
  const Table* table = store.find_table(rows.table.name());
  if (table == nullptr) return false;
  const TableSchema& source = rows.table.source_definition();
  const TableSchema& own = table->schema();
  return own.engine == source.engine && !own.period && !own.is_sequence && has_only_same_key(source, own) &&
         keeps_storage_order(rows, own) && !own.partitioning && own.foreign_keys.empty() &&
         store.references_to(own.name).empty();
}

}  // namespace

bool touches_only_its_keys(const Group& group, const Server& replica) {
  // A group that is tried again repeats whatever its rollback could not undo.
  const auto engine_of = [](const Event& event) { return event.rows()->table.source_definition().engine; };
  return group.ending == Group::Ending::commit && std::ranges::all_of(group.events, [&](const Event& event) {
           return event.rows() != nullptr && touches_only_its_keys(*event.rows(), replica.instance.store) &&
                  engine_of(event) == engine_of(group.events.front());
         });
}

bool has_applied_plainly(const Server& replica, const Channel& channel) {
  const Applier& applier = channel.applier;
  return channel.receiver.dump_thread && !channel.receiver.held && applier.running && channel.relay_log.empty() &&
         applier.keeps_commit_order && applier.filter.empty() && replica.unapplied_events.size() == 0 &&
         !replica.instance.globals.is_on(Variable::replica_exec_mode) &&
         !replica.instance.globals.is_on(Variable::run_triggers_for_rbr) && !applier.mode &&
         replica.instance.globals.is_on(Variable::replica_transaction_retries) &&
         !replica.instance.store.locks.is_contended(applier.workers.front().session.id);
}

}  // namespace replsim
