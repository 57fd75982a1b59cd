#include "model/exec/system/mysql_tables.hpp"

#include "model/exec/ddl/tables.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/exec/system/grant_tables.hpp"
#include "model/exec/system/system_view.hpp"
#include "model/sql/parse.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

/// Of the transaction in which the server edits its own tables.
constexpr SessionId editor = ~SessionId{0};

struct StockTable {
  std::string_view name;
  std::string_view key;
};

constexpr auto stock_tables = std::to_array<StockTable>({
    {"user", "host, user"},
    {"global_priv", "host, user"},
    {"db", "host, db, user"},
    {"tables_priv", "host, db, user, table_name"},
    {"columns_priv", "host, db, user, table_name, column_name"},
    {"procs_priv", "host, db, user, routine_name, routine_type"},
    {"role_edges", "from_host, from_user, to_host, to_user"},
    {"default_roles", "host, user, default_role_host, default_role_user"},
    {"roles_mapping", "host, user, role"},
    {"time_zone", "time_zone_id"},
    {"time_zone_name", "name"},
    {"time_zone_transition", "time_zone_id, transition_time"},
    {"time_zone_transition_type", "time_zone_id, transition_type_id"},
    {"time_zone_leap_second", "transition_time"},
    {"innodb_table_stats", "database_name, table_name"},
    {"innodb_index_stats", "database_name, table_name, index_name, stat_name"},
});

/// An inventory has only the names of columns, which say enough about their types.
std::string_view stock_column_type(std::string_view table, std::string_view column) {
  if (column == "time_zone_id")
    return table == "time_zone" ? "INT UNSIGNED NOT NULL AUTO_INCREMENT" : "INT UNSIGNED NOT NULL";
  if (column == "name") return "CHAR(64) COLLATE utf8_general_ci NOT NULL";
  if (is_one_of(column, {"transition_time", "transition_type_id", "offset", "is_dst", "correction"}) ||
      column.starts_with("max_"))
    return "BIGINT NOT NULL DEFAULT 0";
  if (is_one_of(column, {"table_priv", "column_priv", "proc_priv"}))
    return "VARCHAR(255) COLLATE utf8_general_ci NOT NULL DEFAULT ''";
  if (column.ends_with("_priv") || column.ends_with("_option") ||
      is_one_of(column, {"use_leap_seconds", "password_expired", "account_locked"}))
    return "ENUM('N','Y') COLLATE utf8_general_ci NOT NULL DEFAULT 'N'";
  if (column == "sample_size" || column == "stat_description") return "TEXT";
  if (column == "table_name" && table.ends_with("_stats")) return "VARCHAR(199) NOT NULL";
  if (column.starts_with("password_") || is_one_of(column, {"priv", "authentication_string", "user_attributes"}))
    return "TEXT";
  return column.ends_with("host") ? "CHAR(60) CHARACTER SET ascii NOT NULL DEFAULT ''" : "CHAR(64) NOT NULL DEFAULT ''";
}

std::string definition_of(const StockTable& table, const Policy& policy) {
  using enum Dictionary::Style;
  const Dictionary dictionary(policy);
  std::string text = fmt::format("CREATE TABLE mysql.{} (", table.name);
  for (const std::string_view column : system_columns(fmt::format("mysql.{}", table.name), policy))
    text += fmt::format("`{}` {}, ", column, stock_column_type(table.name, column));
  const bool is_innodb = dictionary.is(mysql_8) || table.name.starts_with("innodb") ||
                         (dictionary.is(mysql_5) && table.name.starts_with("time_zone"));
  return text + fmt::format("PRIMARY KEY ({})) ENGINE={} COLLATE utf8_bin", table.key,
                            is_innodb                ? "InnoDB"
                            : dictionary.is(mariadb) ? "Aria"
                                                     : "MyISAM");
}

sql::StatementPtr parse_stock(std::string text, const Policy& policy) {
  return sql::parse(sql::Text::of(std::move(text)), policy.dialect());
}

/// Where mysql.user is a view of mysql.global_priv.
void add_user_view(Context& context) {
  const Policy& policy = context.server.policy;
  const sql::StatementPtr statement = parse_stock(user_view_definition(policy), policy);
  View view{{"mysql", "user"},
            "mysql",
            statement->text,
            std::get<sql::CreateView>((*statement->as<sql::DefinitionPtr>())->node)};
  for (const std::string_view column : system_columns("mysql.user", policy)) view.columns.emplace_back(column);
  view.selected = view.columns;
  view.definer = AccountName::root();
  context.store().edit_catalog().databases.at("mysql").views["user"] = std::make_shared<const View>(std::move(view));
}

bool names_mysql_database(std::string_view text) {
  const std::string own = lower(text);
  for (std::size_t at = 0; (at = own.find("mysql", at)) != std::string::npos;) {
    const std::string_view rest = std::string_view(own).substr(at += 5);
    if (rest.empty() || rest.starts_with('.') || rest.starts_with('`')) return true;
  }
  return false;
}

Fields fields_of(const TableSchema& table, const Row& row) {
  Fields fields;
  for (std::size_t at = 0; at < row.size(); ++at) fields.emplace_back(table.columns[at].name, row[at]);
  return fields;
}

Row row_of(const TableSchema& table, const Fields& fields) {
  Diagnostics unheard;
  std::vector<Value> values;
  for (const Column& column : table.columns) {
    const Value given = field_of(fields, column.name);
    values.push_back(!given.is_null()
                         ? assign(given, column.type, column.name, {unheard})
                         : column.default_value.value_or(column.nullable ? Value{} : zero_value(column.type)));
  }
  return Row::moved_from(values);
}

}  // namespace

bool uses_mysql_tables(const sql::Statement& statement, const Session& session) {
  if (session.database == "mysql" || std::ranges::any_of(statement.mentions.tables, [](const sql::TableMention& table) {
        return table.name.database == "mysql";
      }))
    return true;
  const bool hides_names = statement.as<sql::DefinitionPtr>() != nullptr ||
                           statement.as<sql::LockTables>() != nullptr || statement.as<sql::Show>() != nullptr;
  return hides_names && names_mysql_database(statement.text.view);
}

void install_mysql_tables(Context& context) {
  Store& store = context.store();
  if (store.catalog().find_database("mysql") != nullptr || store.catalog().dropped.contains({"mysql"})) return;
  const Policy& policy = context.server.policy;
  store.edit_catalog().databases["mysql"].collation = Collation::utf8mb3_general_ci;
  Session session(context.session.id, Settings(policy));
  Context own{context.server,     session,           context.transaction, context.log,
              context.log_status, context.committer, context.host};
  const bool has_user_view = !system_columns("mysql.global_priv", policy).empty();
  for (const StockTable& table : stock_tables) {
    if (system_columns(fmt::format("mysql.{}", table.name), policy).empty() || (has_user_view && table.name == "user"))
      continue;
    const sql::StatementPtr statement = parse_stock(definition_of(table, policy), policy);
    create_table(own, std::get<sql::CreateTable>((*statement->as<sql::DefinitionPtr>())->node), nullptr);
  }
  if (has_user_view) add_user_view(own);
  write_grant_tables(context.server, {}, own.cause());
}

bool is_servers_own(const ObjectName& name) {
  // mysql-test-run gives each server this table, and a test may suppress an error on one server alone.
  if (name.database == "mtr" && name.name == "test_suppressions") return true;
  return name.database == "mysql" &&
         (name.name.empty() || Inventory::any_has(Inventory::Section::system_tables, name.qualified()));
}

std::vector<Fields> read_mysql_table(const Store& store, std::string_view table) {
  const Table* found = store.find_table({"mysql", std::string(table)});
  std::vector<Fields> rows;
  for (const Row& row : found != nullptr ? store.committed_rows(*found) : std::vector<Row>{})
    rows.push_back(fields_of(found->schema(), row));
  return rows;
}

void edit_mysql_table(Store& store, std::string_view table, const std::function<bool(const Fields&)>& is_replaced,
                      std::span<const Fields> added, Provenance cause) {
  const Table* found = store.find_table({"mysql", std::string(table)});
  if (found == nullptr) return;
  Table& edited = store.table(found->id());
  std::vector<std::pair<Key, Row>> replaced;
  edited.for_each([&](const Key& key, const Record& record) {
    if (record.newest.row && is_replaced(fields_of(edited.schema(), record.newest.row)))
      replaced.emplace_back(key, record.newest.row);
  });
  Transaction& transaction = store.transaction(editor);
  for (const auto& [key, row] : replaced) store.write(transaction, edited, key, {row, {}, cause});
  for (const Fields& fields : added) store.write(transaction, edited, {}, {{}, row_of(edited.schema(), fields), cause});
  store.commit(transaction);
  store.forget_session(editor);
}

void check_not_only_in_proc_table(const Store& store, const ObjectName& routine) {
  for (const Fields& row : read_mysql_table(store, "proc")) {
    if (field_of(row, "db").to_string() == routine.database &&
        same_word(field_of(row, "name").to_string(), routine.name))
      not_modelled(fmt::format("the routine {}, which is only a row of mysql.proc", routine.qualified()), {},
                   "make the dump with --routines");
  }
}

}  // namespace replsim
