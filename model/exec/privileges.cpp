#include "model/exec/privileges.hpp"

#include <algorithm>

#include "model/base/overloaded.hpp"
#include "model/exec/ddl/accounts.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

using GrantScope = sql::GrantLevel::Kind;

/// The account itself, and the roles that are active when it logs in.
std::vector<const Account*> with_roles(const Instance& server, const AccountName& name) {
  const Accounts& accounts = server.store.catalog().accounts;
  std::vector<const Account*> found;
  const auto add = [&](const AccountName& one) {
    const auto account = accounts.find(one);
    if (account != accounts.end() && std::ranges::count(found, &account->second) == 0)
      found.push_back(&account->second);
  };
  add(name);
  for (std::size_t at = 0; at < found.size(); ++at)
    std::ranges::for_each(at == 0 ? found[at]->default_roles : found[at]->roles, add);
  return found;
}

template <typename Matches>
bool has_grant(const Instance& server, const AccountName& name, Matches matches) {
  return name == AccountName::root() || std::ranges::any_of(with_roles(server, name), [&](const Account* account) {
           return std::ranges::any_of(account->grants,
                                      [&](const auto& grant) { return matches(grant.first, grant.second); });
         });
}

bool reaches(const sql::GrantLevel& level, const ObjectName& object) {
  if (level.kind == GrantScope::global || object.database.empty()) return level.kind == GrantScope::global;
  if (level.kind == GrantScope::database) return is_like(object.database, level.name.database);
  return level.name.database == object.database && same_word(level.name.name, object.name);
}

/// Whose privileges the running statement has. Null if the session has no login.
const AccountName* acting_account(const Session& session) {
  if (!session.login) return nullptr;
  for (auto running = session.running.activations.rbegin(); running != session.running.activations.rend(); ++running) {
    if (!running->routine->runs_as_invoker) return &running->routine->definer;
  }
  return &session.login->account;
}

bool has_release_privilege(const Context& context, std::string_view name) {
  return context.server.policy.inventory().find(Inventory::Section::privileges, name) != nullptr;
}

bool reads_columns(const sql::Expr& expression) {
  const auto* call = expression.as<sql::Call>();
  return expression.as<sql::ColumnRef>() != nullptr ||
         (call != nullptr && std::ranges::any_of(call->arguments, reads_columns));
}

class ObjectCheck {
 public:
  ObjectCheck(const Context& context, const AccountName& account) : context_(context), account_(account) {}

  void check(const sql::Statement& statement) const {
    check_mentions(statement.mentions, reads_target(statement));
    std::visit(*this, statement.node);
  }

  void operator()(const sql::DefinitionPtr& definition) const {
    if (definition->definer != account_ && !definition->concerns_accounts())
      require_privilege(context_, {"super", "set_user_id", "set_any_definer", "set user"});
    std::visit(*this, definition->node);
  }
  void operator()(const sql::Use& use) const { check_may_use(use.database); }
  void operator()(const sql::Show& show) const {
    using enum sql::Show::Subject;
    if (show.subject == columns || show.subject == indexes || show.subject == create_table ||
        show.subject == create_view) {
      check_may_see(show.name);
    } else if (!show.name.database.empty()) {
      check_may_use(show.name.database);
    }
    if (show.subject == sql::Show::Subject::grants && show.account != account_) on_database("select", "mysql");
    for (const ObjectName& table : show.tables) on_table("select", table);
  }
  void operator()(const sql::SelectStatement& select) const {
    if (select.file) require_privilege(context_, {"file"});
  }
  void operator()(const sql::LockTables& lock) const {
    for (const sql::LockTables::Item& item : lock.items) on_database("lock tables", item.name.database);
  }
  void operator()(const sql::CreateTable& create) const {
    create.temporary ? on_database("create temporary tables", create.name.database) : on_table("create", create.name);
  }
  void operator()(const sql::AlterTable& alter) const {
    on_table(alter.is_index_statement ? "index" : "alter", alter.name);
  }
  void operator()(const sql::Truncate& truncate) const { on_table("drop", truncate.name); }
  void operator()(const sql::DropTables& drop) const {
    for (const ObjectName& name : drop.temporary ? std::vector<ObjectName>{} : drop.names) on_table("drop", name);
  }
  void operator()(const sql::RenameTables& rename) const {
    for (const auto& [from, to] : rename.pairs) {
      for (const std::string_view privilege : {"alter", "drop"}) on_table(privilege, from);
      for (const std::string_view privilege : {"create", "insert"}) on_table(privilege, to);
    }
  }
  void operator()(const sql::Maintenance& maintenance) const {
    for (const ObjectName& name : maintenance.tables) on_table("insert", name);
  }
  void operator()(const sql::CreateDatabase& create) const { on_database("create", create.name); }
  void operator()(const sql::AlterDatabase& alter) const { on_database("alter", alter.name); }
  void operator()(const sql::CreateView& create) const { on_table("create view", create.name); }
  void operator()(const sql::CreateTrigger& create) const {
    on_table("trigger", create.table);
    check_is_trusted();
  }
  void operator()(const sql::CreateRoutine& create) const {
    on_database("create routine", create.name.database);
    if (create.kind == sql::ObjectKind::function) check_is_trusted();
  }
  void operator()(const sql::AlterRoutine& alter) const { on_routine("alter routine", alter.name); }
  void operator()(const sql::DefineSequence& define) const {
    on_table(define.alters ? "alter" : "create", define.name);
  }
  void operator()(const sql::DefineEvent& define) const { on_database("event", define.name.database); }
  void operator()(const sql::DropObjects& drop) const {
    using enum sql::ObjectKind;
    for (const ObjectName& name : drop.names) {
      if (drop.kind == database) on_database("drop", name.database.empty() ? name.name : name.database);
      if (drop.kind == view) on_table("drop", name);
      if (drop.kind == trigger || drop.kind == event)
        on_database(drop.kind == event ? "event" : "trigger", name.database);
      if (drop.kind == procedure || drop.kind == function) on_routine("alter routine", name);
    }
  }
  /// The others name nothing but what they mention, or are checked where they run.
  template <typename Node>
  void operator()(const Node& /*node*/) const {}

 private:
  static bool reads_target(const sql::Statement& statement) {
    const auto* update = statement.as<sql::Update>();
    if (update != nullptr && std::ranges::any_of(update->assignments, reads_columns, &sql::Assignment::value))
      return true;
    const auto* erase = statement.as<sql::Delete>();
    const sql::RowSelection* rows = update != nullptr ? &update->rows : erase != nullptr ? &erase->rows : nullptr;
    return rows != nullptr && rows->where && reads_columns(*rows->where);
  }

  void check_mentions(const sql::Mentions& mentions, bool reads_written) const {
    constexpr std::array<std::string_view, 3> to_write{"insert", "update", "delete"};
    for (const sql::TableMention& table : mentions.tables) {
      for (const sql::RowOperation operation : table.writes.members())
        on_table(to_write[static_cast<std::size_t>(operation)], table.name);
      if (table.writes.empty() || reads_written) on_table("select", table.name);
    }
    for (const ObjectName& name : mentions.procedures) on_routine("execute", name);
    for (const ObjectName& name : mentions.functions) {
      const std::string& database = name.database.empty() ? context_.session.database : name.database;
      if (context_.store().catalog().find(&Database::functions, database, name.name) != nullptr)
        on_routine("execute", name);
    }
  }

  std::string who() const { return fmt::format("'{}'@'localhost'", account_.user); }

  [[noreturn]] void deny_database(const std::string& name) const {
    fail(ErrorCode::database_access_denied, "Access denied for user {} to database '{}'", account_.quoted(), name);
  }

  void check_may_use(const std::string& name) const {
    if (!may_use_database(context_.server, account_, name)) deny_database(name);
  }

  /// Any privilege on a table lets an account see its definition.
  void check_may_see(const ObjectName& given) const {
    const ObjectName name = context_.resolve(given);
    const auto is_on_it = [&name](const sql::GrantLevel& level, const std::set<std::string>& held) {
      return level.kind != GrantScope::global && reaches(level, name) && !held.empty();
    };
    if (!has_grant(context_.server, account_, is_on_it)) on_table("select", name);
  }

  void on_database(std::string_view privilege, const std::string& name) const {
    const ObjectName database = context_.resolve({name});
    if (!has_privilege(context_.server, account_, privilege, database)) deny_database(database.database);
  }

  void on_table(std::string_view privilege, const ObjectName& given) const {
    const ObjectName name = context_.resolve(given);
    const Table* table = context_.find_table(name);
    if (same_word(name.database, "information_schema") || (table != nullptr && table->schema().temporary) ||
        has_privilege(context_.server, account_, privilege, name))
      return;
    const auto is_on_columns = [&](const sql::GrantLevel& level, const std::set<std::string>& held) {
      const auto next = held.lower_bound(fmt::format("{} (", privilege));
      return reaches(level, name) && next != held.end() && next->starts_with(fmt::format("{} (", privilege));
    };
    if (has_grant(context_.server, account_, is_on_columns))
      not_modelled("using a privilege that is granted on columns");
    fail(ErrorCode::table_access_denied, "{} command denied to user {} for table '{}'", upper(privilege), who(),
         name.name);
  }

  void on_routine(std::string_view privilege, const ObjectName& given) const {
    const ObjectName name = context_.resolve(given);
    if (!has_privilege(context_.server, account_, privilege, name))
      fail(ErrorCode::routine_access_denied, "{} command denied to user {} for routine '{}'", privilege,
           account_.quoted(), name.qualified());
  }

  /// A replica runs what a trigger or function does without checking any privilege.
  void check_is_trusted() const {
    const Settings& globals = context_.server.globals;
    if (globals.is_on(Variable::log_bin) && !globals.is_on(Variable::trust_function_creators) &&
        !is_allowed_any(context_, {"super", "set_user_id", "set_any_definer"}))
      fail(ErrorCode::routine_needs_super, "You do not have the SUPER privilege and binary logging is enabled");
  }

  const Context& context_;
  const AccountName& account_;
};

}  // namespace

bool has_privilege(const Instance& server, const AccountName& name, std::string_view privilege,
                   const ObjectName& object) {
  return has_grant(server, name, [&](const sql::GrantLevel& level, const std::set<std::string>& held) {
    return reaches(level, object) && held.contains(std::string(privilege));
  });
}

bool may_use_database(const Instance& server, const AccountName& name, const std::string& database) {
  return same_word(database, "information_schema") ||
         has_grant(server, name, [&](const sql::GrantLevel& level, const std::set<std::string>& held) {
           if (level.kind != GrantScope::global) return is_like(database, level.name.database);
           return std::ranges::any_of(held, [](const std::string& one) {
             return is_one_of(one,
                              {"select", "insert", "update", "delete", "create", "drop", "alter", "index", "execute"});
           });
         });
}

bool is_allowed_any(const Context& context, std::initializer_list<std::string_view> privileges) {
  const AccountName* account = acting_account(context.session);
  return context.session.is_privileged &&
         (account == nullptr || std::ranges::any_of(privileges, [&](std::string_view one) {
            return has_privilege(context.server, *account, one);
          }));
}

bool may_ignore_read_only(const Context& context) {
  return has_release_privilege(context, "read_only admin") ? is_allowed_any(context, {"read_only admin"})
                                                           : is_allowed_any(context, {"super", "connection_admin"});
}

void require_privilege(const Context& context, std::initializer_list<std::string_view> any_of) {
  if (is_allowed_any(context, any_of)) return;
  std::vector<std::string> names;
  for (const std::string_view name : any_of) {
    if (has_release_privilege(context, name)) names.push_back(upper(name));
  }
  fail(ErrorCode::access_denied, "Access denied; you need (at least one of) the {} privilege(s) for this operation",
       join(names, ", "));
}

void require_privilege_for(const Context& context, const sql::Administration& statement) {
  using Subject = sql::ShowReplication::Subject;
  const auto require = [&context](std::initializer_list<std::string_view> any_of) {
    require_privilege(context, any_of);
  };
  const auto to_show = [&](const sql::ShowReplication& show) {
    if (show.subject == Subject::replicas)
      return has_release_privilege(context, "replication master admin") ? require({"replication master admin"})
                                                                        : require({"replication slave"});
    if (show.subject == Subject::events)
      return has_release_privilege(context, "binlog monitor") ? require({"binlog monitor", "replication client"})
                                                              : require({"replication slave"});
    if (show.subject == Subject::replica_status && has_release_privilege(context, "slave monitor"))
      return require({"super", "slave monitor", "replica monitor"});
    require({"super", "replication client", "binlog monitor"});
  };
  std::visit(Overloaded{
                 to_show,
                 [&](const sql::ResetReplica&) { require({"reload"}); },
                 [&](const sql::ResetLog&) { require({"reload"}); },
                 [&](const sql::PurgeLogs&) {
                   require({"super", "binlog_admin", "binlog admin"});
                 },
                 [&](const sql::Shutdown&) { require({"shutdown"}); },
                 [](const sql::Kill&) {},  // which depends on whose connection it is
                 [&](const auto&) {
                   require({"super", "replication_slave_admin", "replication slave admin"});
                 },
             },
             statement.node);
}

void require_privilege_for(const Context& context, const sql::Definition& definition) {
  const AccountName* own = acting_account(context.session);
  const auto* manage = std::get_if<sql::ManageAccounts>(&definition.node);
  const bool is_own_password =
      own != nullptr && manage != nullptr && manage->accounts.size() == 1 && manage->accounts.front().name == *own &&
      (manage->verb == sql::ManageAccounts::Verb::alter || manage->verb == sql::ManageAccounts::Verb::set_password);
  const auto* change = std::get_if<sql::ChangeGrants>(&definition.node);
  if (own == nullptr || change == nullptr || !change->level)
    return is_own_password ? void() : require_privilege(context, {"create user", "role_admin"});
  const ObjectName object =
      change->level->kind == GrantScope::global ? ObjectName{} : context.resolve(change->level->name);
  const auto holds = [&](std::string_view privilege) { return has_privilege(context.server, *own, privilege, object); };
  const auto can_pass_on = [&](const sql::Privilege& one) {
    return one.name == "all" ? std::ranges::all_of(privileges_at(change->level->kind, context.server.policy), holds)
                             : one.name == "usage" || holds(one.name);
  };
  if (!holds("grant option") || !std::ranges::all_of(change->privileges, can_pass_on))
    fail(object.database.empty() ? ErrorCode::login_denied
         : object.name.empty()   ? ErrorCode::database_access_denied
                                 : ErrorCode::table_access_denied,
         "Access denied for user {}, which cannot grant that", own->quoted());
}

void require_privilege_to_set(const Context& context, const VariableInfo& variable, bool is_global) {
  if (!is_global)
    return require_privilege(
        context, {"super", "system_variables_admin", "session_variables_admin", "binlog admin", "binlog replay"});
  if (variable.id == Variable::read_only && has_release_privilege(context, "read_only admin"))
    return require_privilege(context, {"read_only admin"});
  if (!is_allowed_any(context, {"super"}) &&
      is_allowed_any(context,
                     {"binlog admin", "connection admin", "replication master admin", "replication slave admin"}))
    not_modelled("which variables an account may set with part of SUPER");
  require_privilege(context, {"super", "system_variables_admin"});
}

void check_privileges(const Context& context, const sql::Statement& statement) {
  const AccountName* account = acting_account(context.session);
  if (account != nullptr && account == &context.session.login->account && *account != AccountName::root())
    ObjectCheck(context, *account).check(statement);
}

}  // namespace replsim
