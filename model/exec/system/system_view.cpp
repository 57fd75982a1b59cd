#include "model/exec/system/system_view.hpp"

#include "model/exec/privileges.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/exec/variables.hpp"

namespace replsim {
namespace {

/// The server around the executor has their rows.
constexpr auto host_views = std::to_array<SystemView>({
    {"information_schema.processlist", "#id user host db command #time state info #progress"},
    {"performance_schema.processlist", "#id user host db command #time state info #progress"},
    {"performance_schema.replication_connection_configuration",
     "channel_name host #port user auto_position using_gtid ignore_server_ids"},
    {"performance_schema.replication_connection_status",
     "channel_name group_name source_uuid service_state received_transaction_set #last_error_number "
     "last_error_message"},
    {"performance_schema.replication_applier_configuration",
     "channel_name #desired_delay require_table_primary_key_check"},
    {"performance_schema.replication_applier_status", "channel_name service_state"},
    {"performance_schema.replication_applier_status_by_coordinator",
     "channel_name service_state #last_error_number last_error_message"},
    {"performance_schema.replication_applier_status_by_worker",
     "channel_name #worker_id service_state #last_error_number last_error_message"},
    {"performance_schema.replication_group_members",
     "channel_name member_id member_host #member_port member_state member_role member_version"},
    {"mysql.gtid_executed", "source_uuid #interval_start #interval_end gtid_tag"},
    {"mysql.gtid_slave_pos", "#domain_id #server_id #seq_no"},
    {"mysql.slave_master_info",
     "channel_name master_log_name #master_log_pos host #port user_name uuid #enabled_auto_position"},
    {"mysql.slave_relay_log_info", "channel_name master_log_name #master_log_pos #sql_delay"},
});

/// As the view lists it, or empty.
std::string_view listed_column(const SystemView& view, std::string_view column) {
  for (const std::string_view listed : split(view.columns, ' ')) {
    if (listed.substr(is_letter(listed.front()) ? 0 : 1) == column) return listed;
  }
  return {};
}

/// In MySQL 8's dictionary, the names of databases and tables compare as those of files do.
Collation collation_of(std::string_view column, const Context& context) {
  const bool names_file = column.ends_with("_schema") || column.ends_with("table_name") ||
                          is_one_of(column, {"schema_name", "event_object_table"});
  const bool is_exact = Dictionary(context.server.policy).is(Dictionary::Style::mysql_8) &&
                        (names_file ? !context.settings().is_on(Variable::lower_case_table_names)
                                    : is_one_of(column, {"data_type", "column_type", "column_key", "column_default",
                                                         "table_type", "constraint_type", "routine_type"}));
  return is_exact ? Collation::utf8mb3_bin : Collation::utf8mb3_general_ci;
}

/// MySQL 8's dictionary is made of InnoDB tables, so reading it starts a transaction and its snapshot.
void enter_dictionary(const SystemView& view, Context& context) {
  Session& session = context.session;
  if (view.rows == nullptr || !session.in_multi_statement_transaction() ||
      !Dictionary(context.server.policy).is(Dictionary::Style::mysql_8))
    return;
  session.transaction.has_used_tables = true;
  if (session.isolation() >= Isolation::repeatable_read && !context.transaction.read_view)
    context.transaction.read_view = context.store().open_read_view();
}

/// An account sees only its own threads, unless it has PROCESS, and only the databases that it may use.
void hide_rows_of_others(const SystemView& view, const Context& context, std::vector<Fields>& rows) {
  const AccountName& account = context.session.login->account;
  if (view.name.ends_with(".processlist") && !is_allowed_any(context, {"process"}))
    std::erase_if(rows, [&account](const Fields& row) { return field_of(row, "user").as_text() != account.user; });
  if (account == AccountName::root() ||
      (view.name.ends_with(".schemata") && is_allowed_any(context, {"show databases"})))
    return;
  std::erase_if(rows, [&](const Fields& row) {
    const Value database = field_of(row, view.name.ends_with(".schemata") ? "schema_name" : "table_schema");
    return !database.is_null() && !may_use_database(context.server, account, database.to_string());
  });
}

Type column_type_in(const SystemView& view, std::string_view column, const Context& context) {
  constexpr std::uint64_t longest_name = 64;
  const std::string_view listed = listed_column(view, column);
  if (listed.starts_with('#')) return Type::integer();
  if (listed.starts_with('@')) return Type::temporal(Type::Kind::datetime);
  const bool is_name = column.ends_with("_name") || column.ends_with("_schema");
  return Type::text({collation_of(column, context), Derivation::column}, is_name ? longest_name : 65'535);
}

}  // namespace

const SystemView* find_system_view(const ObjectName& name, const Policy& policy) {
  if (!is_system_database(name.database)) return nullptr;
  const std::string wanted = lower(name.qualified());
  for (const std::span<const SystemView> views :
       {table_views(), program_views(), release_views(), std::span<const SystemView>(host_views)}) {
    const auto found = std::ranges::find(views, wanted, &SystemView::name);
    if (found != views.end() && !system_columns(wanted, policy).empty()) return &*found;
  }
  return nullptr;
}

std::vector<Fields> rows_of(const SystemView& view, Context& context) {
  if (view.name.starts_with("performance_schema.") &&
      is_one_of(read_system_variable(context, {{}, "performance_schema"}, {}).to_string(), {"0", "OFF"}))
    return {};
  std::vector<Fields> rows = view.rows != nullptr ? view.rows(context) : context.host.rows_of(view.name);
  if (context.session.login) hide_rows_of_others(view, context, rows);
  return rows;
}

QueryPlanPtr plan_of(const SystemView& view, const Context& context) {
  const std::vector<std::string_view> names = system_columns(view.name, context.server.policy);
  std::vector<ResultColumn> columns;
  columns.reserve(names.size());
  for (const std::string_view name : names)
    columns.push_back(
        {view.name.starts_with("mysql.") ? std::string(name) : upper(name), column_type_in(view, name, context)});
  RowGenerator generator = [&view, names, columns](Context& running, const Env* /*outer*/) {
    enter_dictionary(view, running);
    std::vector<Row> rows;
    for (const Fields& fields : rows_of(view, running)) {
      std::vector<Value> values(names.size());
      for (const auto& [name, cell] : fields) {
        const auto at = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (at < names.size())
          values[at] =
              cell.value.kind() == Value::Kind::text ? cell.value.with_rules(columns[at].type.rules) : cell.value;
      }
      rows.push_back(Row::moved_from(values));
    }
    return rows;
  };
  return std::make_shared<const QueryPlan>(QueryPlan{std::move(columns), std::move(generator)});
}

std::vector<std::string_view> system_columns(std::string_view table, const Policy& policy) {
  const Inventory::Entry* entry = policy.inventory().find(Inventory::Section::system_tables, table);
  return entry == nullptr ? std::vector<std::string_view>{} : split(entry->kind, ' ');
}

std::vector<std::string> unmodelled_columns(const SystemView& view, const Policy& policy) {
  std::vector<std::string> names;
  for (const std::string_view column : system_columns(view.name, policy)) {
    if (listed_column(view, column).empty()) names.push_back(upper(column));
  }
  return names;
}

void note_unmodelled_columns(const Context& context, std::span<const std::string> columns) {
  if (columns.empty()) return;
  std::vector<std::string>& notes = context.session.running.notes;
  std::string note = "these columns are not modelled, and are NULL here: " + join(columns, ", ");
  if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
}

}  // namespace replsim
