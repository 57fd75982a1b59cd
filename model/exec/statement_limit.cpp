#include "model/exec/statement_limit.hpp"

#include "model/base/text.hpp"
#include "model/exec/context.hpp"

namespace replsim {
namespace {

/// Comparing text with a number, or a BIGINT with text, goes through doubles, and so can match several keys.
bool matches_one_value(const Type& type, const sql::Expr& constant) {
  const bool is_short_integer = type.kind == Type::Kind::integer && type.bytes <= 4;
  const auto* literal = constant.as<sql::Literal>();
  if (literal == nullptr)
    return is_short_integer &&
           (constant.as<sql::Parameter>() != nullptr || constant.as<sql::LocalVariable>() != nullptr);
  if (type.is_exact())
    return is_short_integer || literal->kind == sql::Literal::Kind::integer ||
           literal->kind == sql::Literal::Kind::decimal;
  return literal->kind == sql::Literal::Kind::string && literal->charset.empty() && !type.is_floating();
}

std::optional<std::size_t> column_named_by(const sql::Expr& expression, const TableSchema& table) {
  const auto* column = expression.as<sql::ColumnRef>();
  return column != nullptr ? table.find_column(column->name) : std::nullopt;
}

void mark_equalities(const sql::Expr& condition, const TableSchema& table, ColumnSet& settled) {
  const auto* call = condition.as<sql::Call>();
  if (call == nullptr) return;
  if (call->function.name == "and") {
    for (const sql::Expr& part : call->arguments) mark_equalities(part, table, settled);
  }
  for (std::size_t side = 0; call->function.name == "=" && side < 2; ++side) {
    const std::optional<std::size_t> column = column_named_by(call->arguments[side], table);
    if (column && matches_one_value(table.columns[*column].type, call->arguments[1 - side])) settled[*column] = true;
  }
}

/// A unique key lets rows share a NULL.
bool sorts_without_ties(const Column& column) { return !column.nullable && column.type.is_sorted_whole(); }

OwnLimit judge(const Context& context, std::span<const sql::TableRef> from, const std::optional<sql::Expr>& where,
               std::span<const sql::OrderItem> order) {
  const Table* table =
      from.size() == 1 && !from.front().derived ? context.find_table(context.resolve(from.front().name)) : nullptr;
  if (table == nullptr) return OwnLimit::leaves_rows_open;
  const TableSchema& schema = table->schema();
  ColumnSet settled(schema.columns.size());
  if (where) mark_equalities(*where, schema, settled);
  const auto is_key_settled = [&] {
    return std::ranges::any_of(schema.indexes, [&settled](const Index& index) {
      return index.is_unique() &&
             std::ranges::all_of(index.parts, [&settled](const IndexPart& part) { return settled[part.column]; });
    });
  };
  // An expression, such as RAND(), may order the rows differently on each server, and so ends what can be relied on.
  for (const sql::OrderItem& item : order) {
    const std::optional<std::size_t> column = column_named_by(item.expression, schema);
    if (!column) break;
    if (sorts_without_ties(schema.columns[*column])) settled[*column] = true;
  }
  return is_key_settled() ? OwnLimit::fixes_rows : OwnLimit::leaves_rows_open;
}

OwnLimit judge(const Context& context, const sql::RowSelection& rows) {
  return rows.limit ? judge(context, rows.tables, rows.where, rows.order) : OwnLimit::none;
}

OwnLimit judge(const Context& context, const sql::Query& query) {
  if (!query.limit) return OwnLimit::none;
  const auto* select = std::get_if<sql::Select>(&query.body);
  // ORDER BY may name an alias in place of the column.
  const auto is_alias = [select](const sql::OrderItem& item) {
    const auto* column = item.expression.as<sql::ColumnRef>();
    return column != nullptr && std::ranges::any_of(select->items, [column](const sql::SelectItem& selected) {
             return same_word(selected.alias, column->name);
           });
  };
  if (select == nullptr || select->distinct || !select->group_by.empty() || std::ranges::any_of(query.order, is_alias))
    return OwnLimit::leaves_rows_open;
  return judge(context, select->from, select->where, query.order);
}

}  // namespace

OwnLimit own_limit_of(const Context& context, const sql::Statement& statement) {
  if (const auto* update = statement.as<sql::Update>()) return judge(context, update->rows);
  if (const auto* erase = statement.as<sql::Delete>()) return judge(context, erase->rows);
  const auto* insert = statement.as<sql::Insert>();
  return insert != nullptr && insert->query ? judge(context, *insert->query) : OwnLimit::none;
}

}  // namespace replsim
