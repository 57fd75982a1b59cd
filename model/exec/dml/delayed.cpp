// INSERT DELAYED, in the releases that heed it. The model inserts the rows at once, which is how a real server's
// handler thread looks from a client that waits for it.

#include "model/exec/dml/dml.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

bool is_delayed(const Context& context, const sql::Insert& insert, const Facts& facts) {
  const Settings& globals = context.server.globals;
  const Session& session = context.session;
  if (!insert.delayed || !context.server.policy.is_on(Rule::insert_delayed) || session.is_applier ||
      !session.settings.is_on(Variable::max_delayed_threads))
    return false;
  const TableSchema& table = *facts.tables.front().schema;
  // A statement cannot say which of several rows the thread inserted when.
  const bool logs_several_as_text = insert.rows.size() > 1 && globals.format() == BinlogFormat::statement &&
                                    globals.is_on(Variable::log_bin) && session.settings.is_on(Variable::sql_log_bin);
  if (insert.query || insert.on_duplicate == sql::OnDuplicate::update || logs_several_as_text ||
      facts.calls_stored_function || !table.triggers.empty() || table.temporary)
    return false;
  if (table.is_transactional())
    fail(ErrorCode::delayed_not_supported, "DELAYED option not supported for table '{}'", table.name.name);
  if (session.in_multi_statement_transaction() || !session.locked_tables.empty() ||
      session.settings.format() != globals.format())
    not_modelled("INSERT DELAYED in a transaction, under LOCK TABLES or with a session's own binlog_format");
  return true;
}

}  // namespace replsim
