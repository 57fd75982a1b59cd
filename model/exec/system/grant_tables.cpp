#include "model/exec/system/grant_tables.hpp"

#include "model/exec/ddl/accounts.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/exec/system/system_view.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

using GrantKind = sql::GrantLevel::Kind;
using Privileges = std::set<std::string>;

struct PrivilegeColumn {
  std::string_view column;
  std::string_view privilege;
};

/// In the order of the servers' own bits.
constexpr auto privilege_columns = std::to_array<PrivilegeColumn>({
    {"select_priv", "select"},
    {"insert_priv", "insert"},
    {"update_priv", "update"},
    {"delete_priv", "delete"},
    {"create_priv", "create"},
    {"drop_priv", "drop"},
    {"reload_priv", "reload"},
    {"shutdown_priv", "shutdown"},
    {"process_priv", "process"},
    {"file_priv", "file"},
    {"grant_priv", "grant option"},
    {"references_priv", "references"},
    {"index_priv", "index"},
    {"alter_priv", "alter"},
    {"show_db_priv", "show databases"},
    {"super_priv", "super"},
    {"create_tmp_table_priv", "create temporary tables"},
    {"lock_tables_priv", "lock tables"},
    {"execute_priv", "execute"},
    {"repl_slave_priv", "replication slave"},
    {"repl_client_priv", "replication client"},
    {"create_view_priv", "create view"},
    {"show_view_priv", "show view"},
    {"create_routine_priv", "create routine"},
    {"alter_routine_priv", "alter routine"},
    {"create_user_priv", "create user"},
    {"event_priv", "event"},
    {"trigger_priv", "trigger"},
    {"create_tablespace_priv", "create tablespace"},
    {"delete_history_priv", "delete history"},
});

std::string text_in(const Fields& row, std::string_view column) { return field_of(row, column).to_cell().value_or(""); }

/// MariaDB's roles have no host.
AccountName account_in(const Fields& row, std::string_view user = "user", std::string_view host = "host") {
  const std::string own_host = lower(text_in(row, host));
  return {text_in(row, user), own_host.empty() ? "%" : own_host};
}

/// Those that come with a server, which the model does not hold.
bool is_built_in(const AccountName& name) {
  return name.user == "root" || name.user.starts_with("mysql.") || name.user == "mariadb.sys";
}

void add_privilege_columns(const Privileges& privileges, Fields& row) {
  for (const PrivilegeColumn& one : privilege_columns)
    row.emplace_back(one.column, privileges.contains(std::string(one.privilege)) ? "Y" : "N");
}

/// As the SET columns spell them: Select,Create View,Grant.
std::string privilege_set(const Privileges& privileges) {
  std::vector<std::string> names;
  for (const PrivilegeColumn& one : privilege_columns) {
    std::string name(one.privilege == "grant option" ? "grant" : one.privilege);
    name.front() = to_upper(name.front());
    if (privileges.contains(std::string(one.privilege))) names.push_back(std::move(name));
  }
  return join(names, ",");
}

/// What is held as "select (name)", by column.
std::map<std::string, Privileges> column_privileges(const Privileges& privileges) {
  std::map<std::string, Privileges> columns;
  for (const std::string& held : privileges) {
    if (const std::size_t open = held.find(" ("); open != std::string::npos)
      columns[held.substr(open + 2, held.size() - open - 3)].insert(held.substr(0, open));
  }
  return columns;
}

using TableRows = std::map<std::string_view, std::vector<Fields>>;

void add_login_rows(const AccountName& name, const Account& account, const Fields& key, TableRows& tables) {
  Privileges global = account.grants.contains({}) ? account.grants.at({}) : Privileges{};
  std::uint64_t access = 0;
  for (std::size_t bit = 0; bit < privilege_columns.size(); ++bit) {
    if (name == AccountName::root()) global.emplace(privilege_columns[bit].privilege);
    if (global.contains(std::string(privilege_columns[bit].privilege))) access |= std::uint64_t{1} << bit;
  }
  Fields& user = tables["user"].emplace_back(key);
  add_privilege_columns(global, user);
  user.insert(user.end(), {{"plugin", account.plugin},
                           {"authentication_string", account.hash},
                           {"account_locked", account.is_locked ? "Y" : "N"}});
  tables["global_priv"].emplace_back(key).emplace_back(
      "priv", fmt::format(R"({{"access":{},"plugin":{},"authentication_string":{},"account_locked":{},"is_role":{}}})",
                          access, json::from_value(Value::system_text(account.plugin)),
                          json::from_value(Value::system_text(account.hash)), account.is_locked, account.is_role));
}

void add_grant_rows(const sql::GrantLevel& level, const Privileges& privileges, Fields key, TableRows& tables) {
  if (level.kind == GrantKind::global) return;
  key.emplace_back("db", level.name.database);
  if (level.kind == GrantKind::database) return add_privilege_columns(privileges, tables["db"].emplace_back(key));
  key.emplace_back("grantor", account_text(AccountName::root()));
  if (level.kind != GrantKind::table) {
    key.insert(key.end(), {{"routine_name", level.name.name},
                           {"routine_type", level.kind == GrantKind::function ? "FUNCTION" : "PROCEDURE"},
                           {"proc_priv", privilege_set(privileges)}});
    return tables["procs_priv"].push_back(std::move(key));
  }
  key.emplace_back("table_name", level.name.name);
  Privileges on_any_column;
  for (const auto& [column, own] : column_privileges(privileges)) {
    on_any_column.insert(own.begin(), own.end());
    Fields& row = tables["columns_priv"].emplace_back(key);
    row.insert(row.end(), {{"column_name", column}, {"column_priv", privilege_set(own)}});
  }
  key.insert(key.end(), {{"table_priv", privilege_set(privileges)}, {"column_priv", privilege_set(on_any_column)}});
  tables["tables_priv"].push_back(std::move(key));
}

void add_account_rows(const AccountName& name, const Account& account, bool roles_have_hosts, TableRows& tables) {
  const Fields key{{"host", account.is_role && !roles_have_hosts ? "" : name.host}, {"user", name.user}};
  add_login_rows(name, account, key, tables);
  for (const auto& [level, privileges] : account.grants) add_grant_rows(level, privileges, key, tables);
  for (const AccountName& role : account.roles) {
    tables["role_edges"].push_back(
        {{"from_host", role.host}, {"from_user", role.user}, {"to_host", name.host}, {"to_user", name.user}});
    tables["roles_mapping"].emplace_back(key).emplace_back("role", role.user);
  }
  for (const AccountName& role : account.default_roles)
    tables["default_roles"].push_back(
        {{"host", name.host}, {"user", name.user}, {"default_role_host", role.host}, {"default_role_user", role.user}});
}

bool is_same_account(const Account& a, const Account& b) {
  return std::tie(a.is_locked, a.plugin, a.hash, a.grants, a.roles, a.default_roles) ==
         std::tie(b.is_locked, b.plugin, b.hash, b.grants, b.roles, b.default_roles);
}

class GrantReader {
 public:
  explicit GrantReader(const Store& store) : store_(store) {}

  Accounts read() && {
    for (const Fields& row : read_mysql_table(store_, "user")) read_user(row);
    for (const Fields& row : read_mysql_table(store_, "global_priv")) read_global_priv(row);
    for (const Fields& row : read_mysql_table(store_, "db"))
      read_columns(row, {GrantKind::database, {text_in(row, "db")}});
    for (const Fields& row : read_mysql_table(store_, "tables_priv"))
      read_set(row, "table_priv", {GrantKind::table, {text_in(row, "db"), text_in(row, "table_name")}});
    for (const Fields& row : read_mysql_table(store_, "columns_priv"))
      read_set(row, "column_priv", {GrantKind::table, {text_in(row, "db"), text_in(row, "table_name")}},
               fmt::format(" ({})", lower(text_in(row, "column_name"))));
    for (const Fields& row : read_mysql_table(store_, "procs_priv"))
      read_set(row, "proc_priv",
               {text_in(row, "routine_type") == "FUNCTION" ? GrantKind::function : GrantKind::procedure,
                {text_in(row, "db"), lower(text_in(row, "routine_name"))}});
    for (const Fields& row : read_mysql_table(store_, "role_edges"))
      named(account_in(row, "to_user", "to_host")).roles.insert(account_in(row, "from_user", "from_host"));
    for (const Fields& row : read_mysql_table(store_, "roles_mapping"))
      named(account_in(row)).roles.insert({text_in(row, "role")});
    return std::move(accounts_);
  }

 private:
  /// A grant to an account that does not exist is passed over.
  Account& named(const AccountName& name) { return accounts_.contains(name) ? accounts_.at(name) : nobody_; }

  void read_columns(const Fields& row, const sql::GrantLevel& level) {
    for (const PrivilegeColumn& one : privilege_columns) {
      if (text_in(row, one.column) == "Y") named(account_in(row)).grants[level].emplace(one.privilege);
    }
  }

  void read_set(const Fields& row, std::string_view column, const sql::GrantLevel& level,
                const std::string& suffix = {}) {
    const std::string list = lower(text_in(row, column));
    for (const std::string_view name : split(list, ',')) {
      if (!name.empty())
        named(account_in(row)).grants[level].insert(std::string(name == "grant" ? "grant option" : name) + suffix);
    }
  }

  void read_user(const Fields& row) {
    accounts_[account_in(row)] = {.is_locked = text_in(row, "account_locked") == "Y",
                                  .plugin = text_in(row, "plugin"),
                                  .hash = text_in(row, "authentication_string")};
    read_columns(row, {});
  }

  void read_global_priv(const Fields& row) {
    const std::string document = json::normalize(text_in(row, "priv")).value_or("{}");
    const auto member = [&document](std::string_view key) {
      const std::vector<std::string> found = json::matches(document, fmt::format("$.{}", key));
      return found.empty() ? std::string() : json::unquote(found.front());
    };
    Account& account = accounts_[account_in(row)] = {.is_role = member("is_role") == "true",
                                                     .is_locked = member("account_locked") == "true",
                                                     .plugin = member("plugin"),
                                                     .hash = member("authentication_string")};
    const std::int64_t access = parse_integer(member("access")).value_or(-1);  // all bits are too large a number
    for (std::size_t bit = 0; bit < privilege_columns.size(); ++bit) {
      if ((access >> bit & 1) != 0) account.grants[{}].emplace(privilege_columns[bit].privilege);
    }
  }

  const Store& store_;
  Accounts accounts_;
  Account nobody_;
};

/// The account keeps what the tables have no place for.
void keep_unlisted(const Account& old, Account& read) {
  read.is_role |= old.is_role;
  read.requires_tls = old.requires_tls;
  read.has_expired = old.has_expired;
  read.default_roles = old.default_roles;
  for (const std::string& privilege : old.grants.contains({}) ? old.grants.at({}) : Privileges{}) {
    if (std::ranges::count(privilege_columns, privilege, &PrivilegeColumn::privilege) == 0)
      read.grants[{}].insert(privilege);
  }
}

std::string privilege_list(const Privileges& privileges, bool quotes_columns) {
  std::vector<std::string> names;
  const std::map<std::string, Privileges> columns = column_privileges(privileges);
  for (const PrivilegeColumn& one : privilege_columns) {
    const std::string name(one.privilege);
    std::vector<std::string> on;
    for (const auto& [column, own] : columns) {
      if (own.contains(name)) on.push_back(quotes_columns ? quote_identifier(column) : column);
    }
    if (privileges.contains(name) && name != "grant option") names.push_back(upper(name));
    if (!on.empty()) names.push_back(fmt::format("{} ({})", upper(name), join(on, ", ")));
  }
  for (const std::string& name : privileges) {
    if (name.find('(') == std::string::npos &&
        std::ranges::count(privilege_columns, name, &PrivilegeColumn::privilege) == 0)
      names.push_back(upper(name));
  }
  return names.empty() ? "USAGE" : join(names, ", ");
}

std::string level_text(const sql::GrantLevel& level) {
  if (level.kind == GrantKind::global) return "*.*";
  if (level.kind == GrantKind::database) return quote_identifier(level.name.database) + ".*";
  return (level.kind == GrantKind::table      ? ""
          : level.kind == GrantKind::function ? "FUNCTION "
                                              : "PROCEDURE ") +
         quoted(level.name);
}

}  // namespace

void write_grant_tables(Instance& server, const Accounts& before, Provenance cause) {
  if (server.store.catalog().find_database("mysql") == nullptr) return;
  const Accounts& after = server.store.catalog().accounts;
  const auto is_changed = [&](const AccountName& name) {
    return before.contains(name) != after.contains(name) ||
           (after.contains(name) && !is_same_account(before.at(name), after.at(name)));
  };
  TableRows tables;
  for (const auto& [name, account] : after) {
    if (is_changed(name))
      add_account_rows(name, account, !Dictionary(server.policy).is(Dictionary::Style::mariadb), tables);
  }
  for (const std::string_view table : {"user", "global_priv", "db", "tables_priv", "columns_priv", "procs_priv",
                                       "role_edges", "roles_mapping", "default_roles"}) {
    const auto is_replaced = [&](const Fields& row) {
      return is_changed(table == "role_edges" ? account_in(row, "to_user", "to_host") : account_in(row));
    };
    edit_mysql_table(server.store, table, is_replaced, tables[table], cause);
  }
}

void read_grant_tables(Instance& server, Provenance cause) {
  if (server.store.find_table({"mysql", "user"}) == nullptr &&
      server.store.find_table({"mysql", "global_priv"}) == nullptr)
    return;
  Accounts read = GrantReader(server.store).read();
  Catalog& catalog = server.store.edit_catalog();
  std::erase_if(read, [&catalog](const auto& entry) {
    return is_built_in(entry.first) && !catalog.accounts.contains(entry.first);
  });
  // Scenarios need root, so only its password is read.
  Account root = catalog.accounts.at(AccountName::root());
  if (const auto listed = read.find(AccountName::root()); listed != read.end()) root.hash = listed->second.hash;
  read[AccountName::root()] = std::move(root);
  for (auto& [name, account] : read) {
    const auto old = catalog.accounts.find(name);
    if (old != catalog.accounts.end()) keep_unlisted(old->second, account);
    account.defined =
        old != catalog.accounts.end() && is_same_account(old->second, account) ? old->second.defined : cause;
  }
  for (const auto& entry : std::exchange(catalog.accounts, std::move(read))) {
    if (!catalog.accounts.contains(entry.first)) catalog.dropped[distinct_name(entry.first)] = cause;
  }
}

std::string user_view_definition(const Policy& policy) {
  std::vector<std::string> items;
  for (const std::string_view column : system_columns("mysql.user", policy)) {
    const auto bit = static_cast<std::size_t>(std::ranges::find(privilege_columns, column, &PrivilegeColumn::column) -
                                              privilege_columns.begin());
    const std::string value =
        is_one_of(column, {"host", "user"}) ? std::string(column)
        : bit < privilege_columns.size()
            ? fmt::format("IF(JSON_VALUE(priv, '$.access') & {}, 'Y', 'N')", std::uint64_t{1} << bit)
        : is_one_of(column, {"is_role", "password_expired"})
            ? fmt::format("IF(JSON_VALUE(priv, '$.{}') IN ('1', 'true'), 'Y', 'N')", column)
            : fmt::format("IFNULL(JSON_VALUE(priv, '$.{}'), '{}')",
                          column == "password" ? "authentication_string" : column,
                          column.starts_with("max_") ? "0" : "");
    items.push_back(fmt::format("{} AS `{}`", value, column));
  }
  return fmt::format("CREATE VIEW mysql.user AS SELECT {} FROM mysql.global_priv", join(items, ", "));
}

std::vector<std::string> grant_statements(const AccountName& name, const Account& account, const Policy& policy) {
  const Dictionary dictionary(policy);
  const bool has_backticks = !dictionary.is(Dictionary::Style::mysql_5);
  const auto shown = [has_backticks](const AccountName& one) {
    return has_backticks ? quote_identifier(one.user) + '@' + quote_identifier(one.host) : one.quoted();
  };
  if (name == AccountName::root())
    return {fmt::format("GRANT ALL PRIVILEGES ON *.* TO {} WITH GRANT OPTION", shown(name))};
  std::map<sql::GrantLevel, Privileges> grants = account.grants;
  grants.try_emplace({});
  std::vector<std::string> statements;
  for (const auto& [level, privileges] : grants) {
    const bool has_all =
        level.kind <= GrantKind::table &&
        std::ranges::all_of(privileges_at(level.kind, policy),
                            [&own = privileges](std::string_view one) { return own.contains(std::string(one)); });
    statements.push_back(
        fmt::format("GRANT {} ON {} TO {}{}", has_all ? "ALL PRIVILEGES" : privilege_list(privileges, has_backticks),
                    level_text(level), shown(name), privileges.contains("grant option") ? " WITH GRANT OPTION" : ""));
  }
  for (const AccountName& role : account.roles)
    statements.push_back(fmt::format("GRANT {} TO {}", shown(role), shown(name)));
  return statements;
}

}  // namespace replsim
