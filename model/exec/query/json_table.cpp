#include "model/exec/query/json_table.hpp"

#include <cmath>

#include "model/base/limits.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/value/assign.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

using JsonKind = sql::JsonColumn::Kind;

class JsonTableReader {
 public:
  JsonTableReader(std::span<const ResultColumn> columns, Context& context)
      : columns_(columns), context_(context), row_(columns.size()) {}

  std::vector<Row> read(const sql::JsonColumn& root, std::string_view document) && {
    add_rows(root, document, 0);
    return std::move(rows_);
  }

 private:
  static std::size_t width_of(const sql::JsonColumn& column) {
    std::size_t width = column.kind == JsonKind::nested ? 0 : 1;
    for (const sql::JsonColumn& inner : column.nested) width += width_of(inner);
    return width;
  }

  /// Sibling NESTED paths take turns, and a row that none of them has a match for stands with NULLs.
  void add_rows(const sql::JsonColumn& level, std::string_view document, std::size_t first) {
    std::uint64_t ordinal = 0;
    for (const std::string& item : json::matches(document, level.path)) {
      ++ordinal;
      std::size_t at = first;
      for (const sql::JsonColumn& column : level.nested) {
        if (column.kind != JsonKind::nested)
          row_[at] =
              column.kind == JsonKind::ordinality ? Value::unsigned_integer(ordinal) : cell(column, columns_[at], item);
        at += width_of(column);
      }
      const std::size_t before = rows_.size();
      at = first;
      for (const sql::JsonColumn& column : level.nested) {
        if (column.kind == JsonKind::nested) add_rows(column, item, at);
        at += width_of(column);
      }
      if (rows_.size() == before) rows_.emplace_back(row_.begin(), row_.end());
      if (rows_.size() > limits::result_rows) past_limit("rows in the result of a query", limits::result_rows);
    }
    std::fill_n(row_.begin() + static_cast<std::ptrdiff_t>(first), width_of(level), Value{});
  }

  bool is_text_based() const { return context_.server.policy.is_on(Rule::json_is_text); }

  Value converted(const Value& value, const ResultColumn& column) const {
    Diagnostics own{.strictness = is_text_based() ? Strictness::lenient : Strictness::always};
    Conversion conversion = context_.conversion();
    return assign(value, column.type, column.name, {own, conversion.mode, conversion.zone, conversion.now});
  }

  Value scalar(const std::string& match, const Type& type) const {
    if (match == "null") return {};
    if (!type.is_number() || match.front() == '"') return Value::text(json::unquote(match), Type::json().rules);
    const Value number = json::to_scalar(match);
    const bool is_double = number.kind() != Value::Kind::integer && type.is_integral() && !is_text_based();
    Diagnostics unheard;
    return is_double ? Value::real(std::rint(to_real(number, unheard))) : number;
  }

  Value fall_back(const sql::JsonColumn::Fallback& fallback, const ResultColumn& column, Condition error) const {
    if (fallback.fails) throw SqlError(std::move(error));
    if (!fallback.text) return {};
    const std::optional<std::string> document = json::normalize(*fallback.text);
    if (is_text_based()) return converted(Value::text(*fallback.text, Type::json().rules), column);
    if (!document)
      fail(ErrorCode::invalid_json_argument, "Invalid JSON text as the default of column '{}'", column.name);
    return column.type.kind == Type::Kind::json ? Value::json(*document)
                                                : converted(scalar(*document, column.type), column);
  }

  Value cell(const sql::JsonColumn& written, const ResultColumn& column, std::string_view item) const {
    const std::vector<std::string> found = json::matches(item, written.path);
    if (written.kind == JsonKind::exists) return converted(Value::integer(found.empty() ? 0 : 1), column);
    if (found.empty())
      return fall_back(
          written.on_empty, column,
          {ErrorCode::json_table_value_missing, fmt::format("Missing value for JSON_TABLE column '{}'", column.name)});
    const bool is_scalar = found.size() == 1 && found.front().front() != '{' && found.front().front() != '[';
    if (column.type.kind == Type::Kind::json) {
      if (is_text_based() && !is_scalar)
        not_modelled("an array or object in a column of JSON_TABLE, where JSON is text");
      if (found.size() > 1) return Value::json('[' + join(found, ", ") + ']');
      return found.front() == "null" && !is_text_based() ? Value{} : Value::json(found.front());
    }
    try {
      if (!is_scalar)
        fail(ErrorCode::json_table_value_not_scalar,
             "Can't store an array or an object in the scalar column '{}' of JSON_TABLE", column.name);
      return converted(scalar(found.front(), column.type), column);
    } catch (const SqlError& error) {
      return fall_back(written.on_error, column, error.condition());
    }
  }

  std::span<const ResultColumn> columns_;
  Context& context_;
  std::vector<Value> row_;
  std::vector<Row> rows_;
};

void add_json_columns(const sql::JsonColumn& level, const Context& context, std::vector<ResultColumn>& columns) {
  for (const sql::JsonColumn& column : level.nested) {
    if (column.kind == JsonKind::nested) {
      add_json_columns(column, context, columns);
      continue;
    }
    Type type = column.kind == JsonKind::ordinality
                    ? Type::integer(true, 8)
                    : resolve_type(context, column.type, context.settings().connection_collation());
    if (type.kind == Type::Kind::timestamp) type.kind = Type::Kind::datetime;
    columns.push_back({column.name, std::move(type)});
  }
}

}  // namespace

QueryPlanPtr bind_json_table(Binder& binder, const sql::JsonTable& table, Scope& scope) {
  Block own;
  Scope inside{own, &scope};
  const Node document = binder.bind(table.document, inside);
  std::vector<ResultColumn> columns;
  add_json_columns(table.root, binder.context(), columns);
  const RowGenerator rows = [document, columns, root = table.root](Context& context, const Env* outer) {
    const Value given = evaluate(document, {context, {}, outer});
    if (given.is_null()) return std::vector<Row>{};
    const std::optional<std::string> text = json::normalize_keeping_digits(given.to_string());
    if (!text) fail(ErrorCode::invalid_json_argument, "Invalid JSON text in argument 1 to function json_table");
    return JsonTableReader(columns, context)
        .read(root, context.server.policy.is_on(Rule::json_is_text) || given.kind() == Value::Kind::json
                        ? *text
                        : *json::normalize(*text));
  };
  return std::make_shared<const QueryPlan>(QueryPlan{std::move(columns), rows, own.is_volatile});
}

}  // namespace replsim
