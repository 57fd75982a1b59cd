#include "model/exec/variables.hpp"

#include "model/exec/ddl/events.hpp"
#include "model/exec/dml/dml.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/program.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/system/time_zones.hpp"
#include "model/exec/transaction.hpp"
#include "model/exec/variable_table.hpp"
#include "model/exec/xa.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// A variable, with where this release lets it be read and set.
struct Known {
  const VariableInfo& info;
  bool is_global = false;
  bool is_session = false;
  bool is_read_only = false;
};

Known known_variable(const Context& context, std::string_view name, std::string_view source) {
  const Policy& policy = context.server.policy;
  // SET NAMES and SET TRANSACTION set variables that the user has not named.
  if (context.server.served && !context.session.is_applier && lower(source).find(name) != std::string::npos &&
      !policy.inventory().variable(name).value_or(Inventory::Variable{}).is_variable())
    fail(ErrorCode::unknown_variable, "Unknown system variable '{}'", name);
  const VariableInfo& variable = variable_named(name, source);
  const std::optional<Inventory::Variable> own = in_release(variable, policy);
  if (!own || !own->is_variable()) fail(ErrorCode::unknown_variable, "Unknown system variable '{}'", name);
  const bool is_session =
      variable.id == Variable::server_id ? policy.is_on(Rule::server_id_per_session) : own->is_session;

  const bool is_global = own->is_global && variable.scope != VariableInfo::Scope::session;
  return {variable, is_global, is_session, own->is_read_only};
}

bool is_restricted(const VariableInfo& variable) {
  using enum Variable;
  return variable.name == "gtid_next" ||
         std::ranges::count(std::array{binlog_direct, binlog_format, binlog_row_image, gtid_domain_id, gtid_seq_no,
                                       pseudo_thread_id, server_id, sql_log_bin},
                            variable.id) > 0;
}

Value read_derived(const Context& context, std::string_view name) {
  if (name == "version") return Value::system_text(context.server.policy.value(Rule::server_version));
  if (name == "hostname") return Value::system_text(context.server.served ? Served::host : context.server.name);
  if (name == "in_transaction") return Value::unsigned_integer(context.session.in_active_transaction() ? 1 : 0);

  if (name == "warning_count") return Value::unsigned_integer(context.session.previous_warnings.size());
  const Database* current = context.store().catalog().find_database(context.session.database);
  const Collation collation =
      current != nullptr ? current->collation : context.settings().as<Collation>(Variable::collation_server);
  return Value::system_text(name == "collation_database" ? name_of(collation) : name_of(charset_of(collation)));
}

void check_session_change(const Context& context, const VariableInfo& variable, const Settings& changed) {
  const Session& session = context.session;
  const auto refuse_inside = [&](ErrorCode code) {
    if (session.in_substatement()) not_modelled(fmt::format("setting {} in a function or trigger", variable.name));
    const bool is_allowed = (variable.id == Variable::binlog_format || variable.id == Variable::sql_log_bin) &&
                            !context.server.policy.is_on(Rule::logging_fixed_in_transaction);
    if (session.in_active_transaction() && !is_allowed)
      fail(code, "Cannot modify @@session.{} inside a transaction", variable.name);
  };
  if (variable.id == Variable::binlog_format) {
    const std::string_view when = context.server.policy.value(Rule::format_fixed_with_temporary_tables);
    const bool is_fixed = when == "under-row"
                              ? context.settings().format() == BinlogFormat::row
                              : when == "always" || (is_in_row_format(context.server, session, context.log_status) &&
                                                     changed.format() == BinlogFormat::statement);
    if (!session.temporary_tables.empty() && is_fixed) {
      fail(ErrorCode::format_with_temporary_tables,
           "Changing @@session.binlog_format is disallowed when the session has open temporary table(s).");
    }
    refuse_inside(ErrorCode::format_inside_transaction);
  }
  if (variable.id == Variable::binlog_direct) refuse_inside(ErrorCode::direct_inside_transaction);
  if (variable.id == Variable::sql_log_bin) refuse_inside(ErrorCode::log_bin_inside_transaction);
  if (variable.id == Variable::skip_replication) refuse_inside(ErrorCode::skip_replication_inside_transaction);
  if (variable.id == Variable::gtid_domain_id || variable.id == Variable::gtid_seq_no)
    refuse_inside(ErrorCode::domain_inside_transaction);
  if (variable.name == "gtid_next") refuse_inside(ErrorCode::variable_inside_transaction);
  if (variable.id == Variable::autocommit && changed.is_on(variable.id) && !context.settings().is_on(variable.id))
    check_not_in_xa(session);
  if (variable.id == Variable::autocommit && session.in_substatement())
    not_modelled("setting autocommit in a function or trigger");
}

/// read_only takes the global read lock for a moment, so it waits for whoever is changing a table.
bool outlast_writers(const Context& context) {
  if (!context.session.locked_tables.empty() || context.session.in_active_transaction())
    fail(ErrorCode::locked_or_active_transaction,
         "Can't execute the given command because you have active locked tables or an active transaction");
  return context.pass({ObjectLock::Object::changes, 0, TableHold::global_read, ObjectLock::Duration::statement});
}

/// One assignment, checked and ready. A SET does all of its assignments or none.
class Setting {
 public:
  Setting(Context& context, const sql::SetVariable& assignment) : target_(assignment.target) {
    const auto* named = target_.as<sql::SystemVariable>();
    const std::optional<Known> known =
        named == nullptr ? std::nullopt : std::optional(known_variable(context, named->name, target_.source));
    if (known) variable_ = &known->info;
    if (known) check_scope(context, *known);
    const bool is_default = assignment.value.as<sql::Default>() != nullptr;
    // It always follows the current database here, which is all that mysqlbinlog asks for.
    changes_nothing_ = is_default && known && variable_->name == "collation_database";
    if (changes_nothing_) return;
    value_ = is_default ? default_value(context)
                        : Binder(context, read_lock_for_change(context)).evaluate_alone(assignment.value);
    if (named != nullptr) check(context);
  }

  void apply(Context& context) const {
    if (changes_nothing_) return;
    if (variable_ == nullptr) return assign_to(context, target_, value_);
    if (variable_->name == "gtid_next") return context.committer.set_next_gtid(value_.to_string());
    if (variable_->domain == VariableInfo::Domain::state)
      return context.host.write_state(variable_->name, value_.to_string());
    if (variable_->id == Variable::server_id) context.settings().write(*variable_, value_);
    if (variable_->id == Variable::gtid_mode || variable_->id == Variable::binlog_checksum)
      return set_for_new_log_file(context);
    if (variable_->id == Variable::event_scheduler && !context.server.globals.is_on(variable_->id))
      reschedule_events(context.server);
    if (variable_->id == Variable::time_zone)
      return (is_global() ? context.server.globals : context.settings())
          .set_zone(require_time_zone(context.server, value_.to_string()));
    if (is_for_one_source(context)) return context.host.set_for_source(default_source(context), *variable_, value_);
    // MariaDB also takes the skip counter without GLOBAL.
    if (is_global() || variable_->id == Variable::replica_skip_counter)
      return context.server.globals.write(*variable_, value_);
    Settings changed = context.settings();
    changed.write(*variable_, value_);
    if (is_for_next_transaction()) {
      TransactionState& next = context.session.transaction;
      if (variable_->id == Variable::transaction_isolation) next.isolation = changed.as<Isolation>(variable_->id);
      if (variable_->id == Variable::transaction_read_only) next.read_only = changed.is_on(variable_->id);
      return;
    }
    if (context.session.in_active_transaction()) context.session.transaction.isolation = context.session.isolation();
    if (changed.is_on(Variable::autocommit) && !context.settings().is_on(Variable::autocommit)) {
      // Unlike COMMIT, this leaves the transaction's isolation level in force for the next one.
      const std::optional<Isolation> isolation = context.session.transaction.isolation;
      commit(context);
      context.session.transaction.isolation = isolation;
    }
    // Turning it off makes a server forget what a ROLLBACK could not undo, even in mid-transaction.
    if (!changed.is_on(Variable::autocommit) && context.settings().is_on(Variable::autocommit))
      context.session.transaction.unsafe_rollback_flags = {};
    context.settings() = std::move(changed);
  }

  void persist(Context& context) const {
    if (variable_ != nullptr && is_global()) context.server.persisted[variable_->name] = value_;
  }

 private:
  /// Each log file is written with one gtid_mode and one binlog_checksum.
  void set_for_new_log_file(Context& context) const {
    const GtidMode before = context.server.globals.gtid_mode();
    context.server.globals.write(*variable_, value_);
    if (context.server.globals.gtid_mode() != before || variable_->id == Variable::binlog_checksum)
      context.host.rotate_log();
  }

  sql::VariableScope scope() const { return target_.as<sql::SystemVariable>()->scope; }
  bool is_global() const { return scope() == sql::VariableScope::global; }
  bool is_for_next_transaction() const {
    return scope() == sql::VariableScope::unspecified &&
           (variable_->id == Variable::transaction_isolation || variable_->id == Variable::transaction_read_only);
  }

  bool is_for_one_source(const Context& context) const {
    return (variable_->domain == VariableInfo::Domain::list || variable_->id == Variable::replica_skip_counter) &&
           !default_source(context).empty();
  }

  Value default_value(const Context& context) const {
    if (!variable_->is_modelled()) return Value::system_text(in_release(*variable_, context.server.policy)->initial);
    return (is_global() || variable_->scope == VariableInfo::Scope::session ? Settings(context.server.policy)
                                                                            : context.server.globals)
        .read(*variable_);
  }

  void check_scope(const Context& context, const Known& known) const {
    const std::string_view name = variable_->name;
    if (known.is_read_only) fail(ErrorCode::wrong_variable_scope, "Variable '{}' is a read only variable", name);
    if (is_global() || is_restricted(*variable_)) require_privilege_to_set(context, *variable_, is_global());
    if (is_global() && !known.is_global) fail(ErrorCode::session_variable, "Variable '{}' is a SESSION variable", name);
    if (!is_global() && !known.is_session)
      fail(ErrorCode::global_variable, "Variable '{}' is a GLOBAL variable and should be set with SET GLOBAL", name);
    if (!is_global() && is_one_of(name, {"max_allowed_packet", "max_user_connections", "net_buffer_length"}))
      fail(ErrorCode::variable_is_read_only, "SESSION variable '{}' is read-only. Use SET GLOBAL to assign the value",
           name);
  }

  void check(const Context& context) const {
    if (variable_->domain == VariableInfo::Domain::collation && !value_.is_null())
      check_has_collation(context.server.policy, value_.to_string());
    if (variable_->domain == VariableInfo::Domain::charset && !value_.is_null())
      check_has_charset(context.server.policy, value_.to_string());
    Settings changed = is_global() ? context.server.globals : context.settings();
    if (variable_->domain != VariableInfo::Domain::state) {
      changed.write(*variable_, value_);
      if (!is_for_one_source(context)) context.host.check_setting(*variable_, changed, is_global());
    }
    if (variable_->id == Variable::time_zone) require_time_zone(context.server, value_.to_string());
    if (variable_->id == Variable::event_scheduler &&
        context.server.globals.as<EventScheduler>(variable_->id) == EventScheduler::disabled)
      fail(ErrorCode::option_prevents_statement, "The server is running with --event-scheduler=DISABLED");
    if (variable_->id == Variable::sql_mode) check_mode(changed.mode(), context.server.policy);
    if (is_global() && changed.is_on(Variable::read_only) && !context.server.globals.is_on(Variable::read_only) &&
        !outlast_writers(context))
      return;
    if (is_global()) return;
    check_session_change(context, *variable_, changed);
    if (is_for_next_transaction() && context.session.in_active_transaction()) {
      fail(ErrorCode::transaction_in_progress,
           "Transaction characteristics can't be changed while a transaction is in progress");
    }
  }

  const sql::Expr& target_;
  const VariableInfo* variable_ = nullptr;
  Value value_;
  bool changes_nothing_ = false;
};

}  // namespace

Value read_system_variable(const Context& context, const sql::SystemVariable& variable, std::string_view source) {
  const Known reach = known_variable(context, variable.name, source);
  const VariableInfo& known = reach.info;
  const bool global = variable.scope == sql::VariableScope::global;
  if ((global && !reach.is_global) || (variable.scope == sql::VariableScope::session && !reach.is_session))
    fail(ErrorCode::wrong_variable_scope, "Variable '{}' is a {} variable", known.name, global ? "SESSION" : "GLOBAL");
  if (known.name == "gtid_executed" && !global && reach.is_session)
    not_modelled("a session's own gtid_executed", source, "write @@GLOBAL.gtid_executed");
  if (known.domain == VariableInfo::Domain::derived) return read_derived(context, known.name);
  if (known.domain == VariableInfo::Domain::state)
    return Value::system_text(known.name == "gtid_next" ? context.committer.next_gtid()
                                                        : context.host.read_state(known.name));
  if (known.id == Variable::timestamp)
    return Value::real(static_cast<double>(context.session.running.statement.now) / one_second, max_fraction_digits);
  Value value = (global || !reach.is_session ? context.server.globals : context.settings()).read(known);
  std::optional<std::uint64_t>& read_id = context.session.running.statement.inputs.last_insert_id;
  if (known.id == Variable::last_insert_id && !read_id) read_id = static_cast<std::uint64_t>(value.as_integer());
  return value;
}

std::string default_source(const Context& context) {
  return lower(context.settings().text("default_master_connection"));
}

void set_for_statement(Context& context, const sql::Set& set) {
  using enum Variable;
  bool marks_alone = false;
  for (const sql::SetVariable& assignment : set.assignments) {
    const VariableInfo& variable =
        known_variable(context, assignment.target.as<sql::SystemVariable>()->name, assignment.target.source).info;
    if (variable.id == skip_replication && !context.server.policy.is_on(Rule::skip_replication_not_per_statement)) {
      marks_alone = !context.settings().is_on(skip_replication);
      continue;
    }
    if (std::ranges::count(std::array{autocommit, character_set_client, character_set_results, collation_connection,
                                      gtid_domain_id, gtid_seq_no, last_insert_id, pseudo_thread_id, rand_seed1,
                                      rand_seed2, skip_replication, transaction_isolation},
                           variable.id) > 0)
      fail(ErrorCode::not_in_set_statement, "The system variable {} cannot be set in SET STATEMENT.", variable.name);
  }
  run_set(context, set);
  context.session.running.marks_statement_alone = marks_alone;
}

void restore_after_statement(Context& context, const sql::Set& set, const Settings& before) {
  context.session.running.marks_statement_alone = false;
  for (const sql::SetVariable& assignment : set.assignments) {
    const Variable id = variable_named(assignment.target.as<sql::SystemVariable>()->name).id;
    if (id == Variable::time_zone) context.settings().set_zone(before.zone());
    if (id != Variable::none) context.settings().set(id, before.number(id));
  }
}

void run_set(Context& context, const sql::Set& set) {
  std::vector<Setting> settings;
  for (const sql::SetVariable& assignment : set.assignments) {
    const Setting setting(context, assignment);
    if (context.is_blocked()) return;
    // In a routine each assignment is a statement of its own, and sees those before it.
    if (context.session.running.activations.empty()) {
      settings.push_back(setting);
    } else {
      setting.apply(context);
    }
  }
  for (const Setting& setting : settings) setting.apply(context);
  for (const Setting& setting : settings) {
    if (set.persists) setting.persist(context);
  }
}

}  // namespace replsim
