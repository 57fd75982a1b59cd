// Binding of INSERT and REPLACE.

#include "model/exec/dml/dml.hpp"
#include "model/exec/dml/insert_plan.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/exec/query/binder.hpp"

namespace replsim {
namespace {

constexpr std::uint32_t inserted_source = 1;
constexpr std::uint32_t selected_source = 2;

ColumnSet as_set(std::span<const std::size_t> columns, const TableSchema& schema) {
  ColumnSet set(schema.columns.size());
  for (const std::size_t column : columns) set[column] = true;
  return set;
}

std::vector<sql::StoredExprPtr> defaults_used(const InsertPlan& plan) {
  std::vector<sql::StoredExprPtr> defaults;
  for (std::size_t at = 0; at < plan.target.written.size(); ++at) {
    if (!plan.target.written[at]) add_defaults_used(plan.target, std::array{ColumnAssignment{at}}, defaults);
  }
  for (const std::vector<ColumnAssignment>& row : plan.rows) add_defaults_used(plan.target, row, defaults);
  add_defaults_used(plan.target, plan.updates, defaults);
  return defaults;
}

std::vector<std::size_t> loaded_columns(const LoadPlan& load) {
  std::set<std::size_t> columns;
  for (const LoadPlan::FieldTarget& target : load.targets) {
    if (const auto* column = std::get_if<std::size_t>(&target)) columns.insert(*column);
  }
  for (const ColumnAssignment& assignment : load.assignments) columns.insert(assignment.column);
  return {columns.begin(), columns.end()};
}

class InsertBinder {
 public:
  InsertBinder(Context& context, const sql::Insert& insert)
      : context_(context), insert_(insert), binder_(context, read_lock_for_change(context)) {}

  BoundChange run() {
    if (insert_.load) check_local_is_allowed(context_, *insert_.load);
    const Table& table = open_target();
    InsertPlan plan{.target = Target(context_, table), .ignore = insert_.ignore, .on_duplicate = insert_.on_duplicate};
    plan.target.view_checks = block_.view_checks;
    plan.target.partitions = block_.join.sources.front().partitions;
    plan.target.null_always_fails = insert_.rows.size() == 1 && !insert_.ignore;
    if (insert_.load) plan.load = bind_load(table.schema());
    plan.columns = insert_.load ? loaded_columns(*plan.load) : bind_columns(table.schema());
    if (context_.annotations != nullptr) context_.annotations->inserted = plan.columns;
    if (plan.columns.size() < table.schema().columns.size()) plan.target.written = as_set(plan.columns, table.schema());
    plan.rows.reserve(insert_.rows.size());
    for (const std::vector<sql::Expr>& row : insert_.rows) plan.rows.push_back(bind_row(row, plan));
    if (!insert_.query) binder_.check_not_read_by_subquery(table);
    plan.returning = {binder_, insert_.returning, scope_};
    if (insert_.query) bind_query(plan);
    if (!insert_.updates.empty()) bind_updates(plan, table);
    EnumSet<RowOperation> writes{RowOperation::insert};
    if (insert_.on_duplicate != sql::OnDuplicate::fail)
      writes.add(insert_.updates.empty() ? RowOperation::erase : RowOperation::update);
    plan.reads_own_table = std::ranges::count(context_.session.running.statement.open_tables, table.id()) > 1;
    std::vector<sql::StoredExprPtr> defaults = defaults_used(plan);
    return {insert_frame(std::move(plan)), {{table.schema().name, writes}}, std::move(defaults)};
  }

 private:
  const Table& open_target() {
    const std::array<sql::TableRef, 1> target{{{.name = insert_.table, .partitions = insert_.partitions}}};
    binder_.bind_targets(target, scope_);
    scope_.relations.front().reference = nullptr;
    if (context_.annotations != nullptr)
      context_.annotations->tables[nullptr] = context_.annotations->tables.at(target.data());
    const std::vector<Source>& sources = block_.join.sources;
    if (sources.size() > 1) not_modelled("INSERT into a view of several tables");
    if (!sources.front().schema)
      fail(ErrorCode::not_insertable, "The target table {} of the INSERT is not insertable-into", insert_.table.name);
    return open_while_binding(context_, {TableOpening::Purpose::change, sources.front().schema->name});
  }

  std::size_t column_named(const sql::ColumnRef& name) {
    const Node read = binder_.bind_column(name, scope_);
    if (read.own_column() == nullptr) fail(ErrorCode::column_not_updatable, "Column '{}' is not updatable", name.name);
    return read.own_column()->column;
  }

  std::vector<std::size_t> bind_columns(const TableSchema& schema) {
    std::vector<std::size_t> columns;
    const bool names_them = insert_.columns && !insert_.columns->empty();
    if (!names_them && !insert_.rows.empty() && insert_.rows.front().empty()) return columns;
    if (!names_them && scope_.relations.front().schema) {
      for (std::size_t at = 0; at < schema.columns.size(); ++at) {
        if (!schema.columns[at].invisible) columns.push_back(at);
      }
      return columns;
    }
    for (const std::string& name : names_them ? *insert_.columns : visible_columns(scope_.relations.front())) {
      const std::size_t column = column_named({{}, name});
      if (std::ranges::count(columns, column) > 0)
        fail(ErrorCode::column_specified_twice, "Column '{}' specified twice", name);
      columns.push_back(column);
    }
    return columns;
  }

  ColumnAssignment bind_value(const TableSchema& schema, std::size_t column, const sql::Expr& value) {
    if (value.as<sql::Default>() != nullptr) {
      return schema.columns[column].auto_increment ? ColumnAssignment{column, Node::constant({})}
                                                   : ColumnAssignment{column};
    }
    check_can_be_given(context_, schema.columns[column]);
    return {column, binder_.bind_assigned(value, schema.columns[column].type, scope_)};
  }

  /// A variable that takes a field is text from here on, and no input of the statement.
  LoadPlan bind_load(const TableSchema& schema) {
    forbid_plan_reuse(context_);
    LoadPlan load{insert_.load};
    for (const sql::Expr& target : insert_.load->targets) {
      if (const auto* variable = target.as<sql::UserVariable>()) {
        write_user_variable(context_.session, variable->name, Value::text("", context_.literal_rules()));
        load.targets.emplace_back(variable->name);
      } else {
        load.targets.emplace_back(column_named(*target.as<sql::ColumnRef>()));
      }
    }
    if (load.targets.empty()) std::ranges::copy(bind_columns(schema), std::back_inserter(load.targets));
    for (const sql::Assignment& assignment : insert_.load->assignments)
      load.assignments.push_back(bind_value(schema, column_named(assignment.column), assignment.value));
    return load;
  }

  std::vector<ColumnAssignment> bind_row(std::span<const sql::Expr> values, const InsertPlan& plan) {
    if (values.size() != plan.columns.size()) {
      fail(ErrorCode::wrong_value_count, "Column count doesn't match value count at row {}", plan.rows.size() + 1);
    }
    std::vector<ColumnAssignment> row;
    row.reserve(values.size());
    for (std::size_t at = 0; at < values.size(); ++at)
      row.push_back(bind_value(plan.target.schema(), plan.columns[at], values[at]));
    return row;
  }

  /// ON DUPLICATE KEY UPDATE may read the query's tables. What it reads there is added to the select list.
  void bind_query(InsertPlan& plan) {
    std::vector<const sql::Expr*> borrowed;
    if (std::holds_alternative<sql::Select>(insert_.query->body) && !insert_.updates.empty()) {
      scope_.last_resort = [&](const sql::Expr& column) {
        borrowed.push_back(&column);
        return Node::constant({});
      };
      // This first binding is thrown away, and with it the tables that it opened.
      const std::size_t tables = context_.session.running.statement.open_tables.size();
      for (const sql::Assignment& update : insert_.updates)
        bind_value(plan.target.schema(), column_named(update.column), update.value);
      context_.session.running.statement.open_tables.resize(tables);
      forbid_plan_reuse(context_);
    }
    borrowed_columns_ = borrowed.size();
    plan.query =
        borrowed.empty() ? binder_.bind_query(*insert_.query) : binder_.bind_select(*insert_.query, nullptr, borrowed);
    if (plan.query->columns.size() != plan.columns.size() + borrowed_columns_)
      fail(ErrorCode::wrong_value_count, "Column count doesn't match value count at row 1");
    for (const std::size_t column : plan.columns) check_can_be_given(context_, plan.target.schema().columns[column]);
  }

  void add_row_alias(const InsertPlan& plan) {
    const std::vector<std::string>& names = insert_.column_aliases;
    if (!names.empty() && names.size() != plan.columns.size())
      fail(ErrorCode::view_column_count, "The column list and the row differ in length");
    Relation alias{.name = {{}, insert_.row_alias}, .needs_qualifier = names.empty()};
    for (std::size_t at = 0; at < plan.columns.size(); ++at) {
      const Column& column = plan.target.schema().columns[plan.columns[at]];
      alias.columns.push_back(
          {names.empty() ? column.name : names[at], read_of(inserted_source, plan.columns[at], column.type)});
    }
    scope_.relations.push_back(std::move(alias));
  }

  void bind_updates(InsertPlan& plan, const Table& table) {
    std::vector<std::size_t> columns;
    for (const sql::Assignment& update : insert_.updates) columns.push_back(column_named(update.column));
    if (!insert_.row_alias.empty()) add_row_alias(plan);
    scope_.inserted_source = inserted_source;
    std::size_t next_borrowed = plan.columns.size();
    if (borrowed_columns_ > 0) {
      scope_.last_resort = [&](const sql::Expr&) {
        const std::size_t at = next_borrowed++;
        Type type = plan.query->columns[at].type;
        if (type.kind == Type::Kind::timestamp) type.kind = Type::Kind::datetime;
        return read_of(selected_source, at, type);
      };
    }
    for (std::size_t at = 0; at < columns.size(); ++at)
      plan.updates.push_back(bind_value(table.schema(), columns[at], insert_.updates[at].value));
    plan.update_target = plan.target;
    plan.update_target->written = as_set(columns, table.schema());
    columns.insert(columns.end(), plan.columns.begin(), plan.columns.end());
    if (!table.schema().period) plan.update_target->logged = as_set(columns, table.schema());
  }

  Context& context_;
  const sql::Insert& insert_;
  Binder binder_;
  Block block_;
  Scope scope_{block_};
  std::size_t borrowed_columns_ = 0;
};

}  // namespace

std::optional<LockMode> read_lock_for_change(const Context& context) {
  return context.session.isolation() >= Isolation::repeatable_read ? std::optional(LockMode::shared) : std::nullopt;
}

BoundChange bind_change(Context& context, const sql::Insert& insert) { return InsertBinder(context, insert).run(); }

FramePtr fill_frame(Context& context, const Table& table, const QueryPlanPtr& query, const sql::CreateTable& create) {
  InsertPlan plan{
      .target = Target(context, table), .query = query, .ignore = create.ignore, .on_duplicate = create.on_duplicate};
  for (const ResultColumn& column : query->columns) plan.columns.push_back(*table.schema().find_column(column.name));
  plan.target.written = as_set(plan.columns, table.schema());
  plan.target.is_being_created = true;
  return insert_frame(std::move(plan));
}

}  // namespace replsim
