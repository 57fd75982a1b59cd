#include "model/exec/context.hpp"

#include "model/base/text.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/xa.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

void check_locked_tables(const Context& context, const ObjectName& name, std::string_view alias, TableHold hold) {
  const Session& session = context.session;
  if (session.locked_tables.empty() || session.in_substatement()) return;
  const auto item = std::ranges::find_if(session.locked_tables, [&](const sql::LockTables::Item& locked) {
    return locked.name == name && (locked.alias == alias || hold > TableHold::writing);
  });
  const std::string_view shown = alias.empty() ? name.name : alias;
  const auto has_triggers = [&context](const sql::LockTables::Item& locked) {
    const Table* table = context.find_table(locked.name);
    return locked.write && table != nullptr && !table->schema().triggers.empty();
  };
  if (item == session.locked_tables.end() && std::ranges::any_of(session.locked_tables, has_triggers))
    not_modelled("a table that LOCK TABLES does not name, where a trigger may have locked it");
  if (item == session.locked_tables.end())
    fail(ErrorCode::table_not_locked, "Table '{}' was not locked with LOCK TABLES", shown);
  if (hold != TableHold::reading && !item->write) {
    fail(ErrorCode::table_locked_for_read, "Table '{}' was locked with a READ lock and can't be updated", shown);
  }
}

void check_writable(const Context& context, const Table& table) {
  const Session& session = context.session;
  const auto callers = std::span(session.running.statement.open_tables).first(session.running.statement.callers_tables);
  if (std::ranges::find(callers, table.id()) != callers.end()) {
    fail(ErrorCode::table_used_by_caller,
         "Can't update table '{}' in stored function/trigger because the invoking statement uses it.",
         table.schema().name.name);
  }
  if (table.schema().temporary) return;
  if (!session.is_applier &&
      session.transaction.read_only.value_or(session.settings.is_on(Variable::transaction_read_only))) {
    fail(ErrorCode::read_only_transaction, "Cannot execute statement in a READ ONLY transaction.");
  }
  std::ignore = context.claim_changes();  // whoever opens a table asks whether the session is blocked
}

void refuse_system_database(const std::string& name) {
  if (same_word(name, "information_schema"))
    fail(ErrorCode::database_access_denied, "Access denied to database 'information_schema'");
  if (is_system_database(name)) not_modelled("the system database " + name);
}

/// For a table that the model does not hold.
void check_system_table(const Context& context, const ObjectName& name, TableHold hold) {
  if (!is_system_database(name.database)) return;
  const bool exists =
      context.server.policy.inventory().find(Inventory::Section::system_tables, name.qualified()) != nullptr &&
      !context.store().catalog().dropped.contains(name);
  if (same_word(name.database, "sys") || (exists && hold != TableHold::reading && name.database != "mysql"))
    refuse_system_database(name.database);
  if (exists)
    not_modelled(
        fmt::format("{} the system table {}", hold == TableHold::reading ? "reading" : "changing", name.qualified()));
  if (same_word(name.database, "information_schema"))
    fail(ErrorCode::unknown_table_in, "Unknown table '{}' in information_schema", upper(name.name));
  fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", name.qualified());
}

constexpr std::int64_t random_modulus = 0x3FFFFFFF;

}  // namespace

RandomState RandomState::seeded(std::uint32_t seed) {
  return {(seed * 0x10001U + 55555555U) % random_modulus, seed * 0x10000001U % random_modulus};
}

double RandomState::next() {
  seed1 = (seed1 * 3 + seed2) % random_modulus;
  seed2 = (seed1 + seed2 + 33) % random_modulus;
  return static_cast<double>(seed1) / static_cast<double>(random_modulus);
}

std::string ErrorLogLine::to_string() const {
  return fmt::format("[{}] {} (error code {}){}{}", level == Level::error ? "ERROR" : "Warning", condition.message,
                     condition.number(), statement.view.empty() ? "" : " Statement: ", statement.view);
}

BinlogFormat format_in_force(const Instance& server, const Session& session) {
  return server.policy.is_on(Rule::row_logging) ? session.settings.format() : BinlogFormat::statement;
}

bool is_in_row_format(const Instance& server, const Session& session, const LogStatus& log) {
  const bool is_pinned = !session.temporary_tables.empty() && server.policy.is_on(Rule::temporary_tables_pin_format);
  return format_in_force(server, session) == BinlogFormat::row || (is_pinned && log.is_in_rows);
}

bool is_system_database(std::string_view name) {
  return is_one_of(name, {"mysql", "sys", "information_schema", "performance_schema"});
}

bool logs_cascades(const Instance& server, const Session& session) {
  return server.policy.is_on(Rule::cascades_are_logged) && !server.globals.is_on(Variable::native_foreign_keys) &&
         !session.running.statement.leaves_cascades_to_engine;
}

sql::Dialect dialect_of(const Policy& policy, const Settings& settings) {
  const SqlMode mode = settings.mode();
  sql::Dialect dialect = policy.dialect();
  dialect.folds_table_names = settings.is_on(Variable::lower_case_table_names);
  dialect.ansi_quotes = mode.has(Mode::ansi_quotes);
  dialect.pipes_as_concat = mode.has(Mode::pipes_as_concat);
  dialect.backslash_escapes = !mode.has(Mode::no_backslash_escapes);
  dialect.high_not_precedence = mode.has(Mode::high_not_precedence);
  dialect.real_as_float = mode.has(Mode::real_as_float);
  return dialect;
}

sql::Dialect dialect_of(const Instance& server, const Session& session) {
  sql::Dialect dialect = dialect_of(server.policy, session.settings);
  dialect.is_strict = server.served && !session.is_applier;
  dialect.user = session.invoker;
  return dialect;
}

Conversion Context::conversion() const {
  SqlMode mode = settings().mode();
  if (server.policy.is_on(Rule::fractions_are_truncated)) mode.add(Mode::time_truncate_fractional);
  return {session.running.diagnostics, mode, zone(), session.running.statement.now};
}

sql::Dialect Context::dialect() const { return dialect_of(server, session); }

bool Context::proceeds(bool is_granted) const {
  if (!is_granted) session.running.wait = WaitReason::lock;
  return is_granted;
}

bool Context::lock(const ObjectLock& wanted) const {
  return !is_blocked() && proceeds(store().locks.lock(session.id, wanted));
}

bool Context::pass(const ObjectLock& wanted) const {
  return !is_blocked() && proceeds(store().locks.pass(session.id, wanted));
}

bool Context::lock_row(const Table& table, const Key& record_key) const {
  return !is_blocked() && proceeds(store().lock_row(transaction, table, record_key));
}

Row Context::read_next(Scan& scan, const Table& table, const ReadMethod& method) const {
  if (is_blocked()) return {};
  Scan::Read read = scan.next(store(), transaction, table, method);
  return proceeds(!read.is_blocked) ? std::move(read.row) : Row{};
}

Provenance Context::cause() const {
  ensure(!is_blocked(), "a session that is blocked changes nothing");
  Provenance result = session.running.cause;
  const bool logs = settings().is_on(Variable::sql_log_bin) && server.globals.is_on(Variable::log_bin);
  if (result.route == Route::client && !logs) result.route = Route::unlogged_client;
  if (std::ranges::any_of(session.running.activations,
                          [](const Activation& running) { return running.table != nullptr; })) {
    result.agent = Agent::trigger;
  }
  return result;
}

ObjectName Context::resolve(ObjectName name) const {
  if (name.database.empty()) name.database = session.database;
  if (name.database.empty()) fail(ErrorCode::no_database_selected, "No database selected");
  return name;
}

Table* Context::find_table(const ObjectName& resolved) const {
  if (!session.temporary_tables.empty()) {
    const auto found = session.temporary_tables.find(session.temporary_name(resolved));
    if (found != session.temporary_tables.end()) return &store().table(found->second);
  }
  const TableId* id = store().catalog().find(&Database::tables, resolved.database, resolved.name);
  return id == nullptr ? nullptr : &store().table(*id);
}

Table& Context::open_table(const ObjectName& resolved, TableHold hold, std::string_view alias) const {
  Table* table = find_table(resolved);
  const bool temporary = table != nullptr && table->schema().temporary;
  if (!temporary) check_locked_tables(*this, resolved, alias, hold);
  if (temporary) check_xa_allows_temporary_tables(session);
  if (table == nullptr) {
    check_system_table(*this, resolved, hold);
    if (server.policy.is_on(Rule::missing_database_is_named)) database(resolved.database);
    fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", resolved.qualified());
  }
  std::vector<TableId>& open = session.running.statement.open_tables;
  if (temporary && !server.policy.is_on(Rule::temporary_tables_reopen) &&
      std::ranges::find(open, table->id()) != open.end())
    fail(ErrorCode::cannot_reopen_table, "Can't reopen table: '{}'", resolved.name);
  if (hold >= TableHold::writing && hold != TableHold::locked_for_read) check_writable(*this, *table);
  if (hold_table(*table, hold) && server.emptied_tables.erase(table->id()) > 0)
    log.notify(ddl::MemoryTableEmptied{*table});
  open.push_back(table->id());
  return *table;
}

bool Context::hold_table(const Table& table, TableHold hold) const {
  if (table.schema().temporary || !session.locked_tables.empty()) return !is_blocked();
  if (hold == TableHold::writing && !claim_changes()) return false;
  const bool is_explicit = hold == TableHold::locked_for_read || hold == TableHold::locked_for_write;
  // Without metadata locks, only InnoDB's own lock on a table that was written outlasts the statement.
  const bool is_brief =
      !server.policy.is_on(Rule::tables_held_until_commit) &&
      (hold == TableHold::reading || (hold == TableHold::writing && !table.schema().is_transactional()));
  return lock({ObjectLock::Object::definition, table.id(), hold,
               is_explicit ? ObjectLock::Duration::until_unlocked
               : is_brief  ? ObjectLock::Duration::statement
                           : ObjectLock::Duration::transaction});
}

void Context::check_not_read_only() const {
  if (session.is_applier || !server.globals.is_on(Variable::read_only)) return;
  if (server.globals.is_on(Variable::super_read_only))
    fail(ErrorCode::option_prevents_statement,
         "The server is running with the --super-read-only option so it cannot execute this statement");
  if (!may_ignore_read_only(*this))
    fail(ErrorCode::option_prevents_statement,
         "The server is running with the --read-only option so it cannot execute this statement");
}

bool Context::claim_changes() const {
  check_not_read_only();
  if (session.holds_global_read_lock)
    fail(ErrorCode::conflicting_read_lock, "Can't execute the query because you have a conflicting read lock");
  return lock({ObjectLock::Object::changes, 0, TableHold::writing, ObjectLock::Duration::statement});
}

Table& Context::open_for_writing(TableId id, std::string_view alias) const {
  Table& table = store().table(id);
  if (!table.schema().temporary) check_locked_tables(*this, table.schema().name, alias, TableHold::writing);
  check_writable(*this, table);
  std::ignore = hold_table(table, TableHold::writing);  // as for open_table
  return table;
}

const Database& Context::database(const std::string& name) const {
  const Database* found = store().catalog().find_database(name);
  if (found != nullptr) return *found;
  refuse_system_database(name);
  fail(ErrorCode::unknown_database, "Unknown database '{}'", name);
}

}  // namespace replsim
