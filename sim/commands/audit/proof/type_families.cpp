#include "sim/commands/audit/proof/type_families.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim::audit {
namespace {

Family family_of(const Type& type) {
  if (type.is_exact()) return Family::exact;
  if (type.is_floating()) return Family::floating;
  if (type.is_temporal()) return Family::temporal;
  return type.has_collation() ? Family::text : Family::unknown;
}

Family family_of(const sql::Literal& literal) {
  using Kind = sql::Literal::Kind;
  switch (literal.kind) {
    case Kind::null:
    case Kind::boolean:
    case Kind::integer:
    case Kind::decimal: return Family::exact;
    case Kind::real: return Family::floating;
    case Kind::string:
    case Kind::bytes: return Family::text;
    default: return Family::temporal;
  }
}

Family family_of(const sql::TypeSpec& type) {
  if (is_one_of(type.name, {"signed", "unsigned", "decimal", "int", "integer", "bigint"})) return Family::exact;
  if (is_one_of(type.name, {"date", "datetime", "time"})) return Family::temporal;
  return is_one_of(type.name, {"char", "binary"}) ? Family::text : Family::unknown;
}

/// The arguments from `first` on, `step` apart, and the last.
Family common_family(const sql::Call& call, std::size_t first, std::size_t step, const Outline& outline) {
  if (call.arguments.empty()) return Family::unknown;
  const Family last = family_of(call.arguments.back(), outline);
  for (std::size_t at = first; at + 1 < call.arguments.size(); at += step) {
    if (family_of(call.arguments[at], outline) != last) return Family::unknown;
  }
  return last;
}

Family family_of(const sql::Call& call, const Outline& outline) {
  const Function* function = call.function.database.empty() ? find_function(call.function.name) : nullptr;
  if (function == nullptr) return call.function.name == "values" ? common_family(call, 0, 1, outline) : Family::unknown;
  const std::string_view name = function->name;
  if (function->type == yields::boolean || function->type == yields::integer ||
      function->type == yields::unsigned_integer || is_one_of(name, {"div", "unix_timestamp", "floor", "ceil"}))
    return Family::exact;
  if (function->type == yields::date || is_one_of(name, {"now", "utc_timestamp", "curtime", "from_days"}))
    return Family::temporal;
  if (is_one_of(name, {"date_add", "date_sub"}))
    return family_of(call.arguments.front(), outline) == Family::temporal ? Family::temporal : Family::unknown;
  if (is_one_of(name, {"+", "-", "*", "/", "mod", "negate", "abs", "round", "truncate"}))
    return common_family(call, 0, 1, outline) == Family::exact ? Family::exact : Family::floating;
  if (is_one_of(name, {"coalesce", "nullif", "greatest", "least", "any_value"}))
    return common_family(call, 0, 1, outline);
  if (is_one_of(name, {"if", "name_const", ":="})) return common_family(call, 1, 1, outline);
  if (is_one_of(name, {"case", "simple case"})) return common_family(call, name == "case" ? 1 : 2, 2, outline);
  return is_one_of(name, {"concat", "concat_ws", "lower", "upper", "trim", "md5", "sha1", "sha2", "unhex",
                          "uuid_to_bin", "left", "substring", "replace", "date_format"})
             ? Family::text
             : Family::unknown;
}

Family family_of(const sql::Aggregate& aggregate, const Outline& outline) {
  if (is_one_of(aggregate.name, {"count", "bit_and", "bit_or", "bit_xor"})) return Family::exact;
  const Family argument = family_of(aggregate.arguments.front(), outline);
  if (is_one_of(aggregate.name, {"min", "max"})) return argument;
  if (is_one_of(aggregate.name, {"sum", "avg"})) return argument == Family::exact ? argument : Family::floating;
  return Family::unknown;
}

/// What a column of a derived table, or a scalar subquery, is made from. Null for a UNION.
const Expr* output_of(const sql::Query& query, std::size_t column, const Outline& outline) {
  const std::vector<const QueryBlock*>& blocks = outline.blocks_of(query);
  return blocks.size() == 1 ? blocks.front()->outputs[column] : nullptr;
}

const Expr* origin_of(const Expr& expression, const Outline& outline) {
  if (const auto column = outline.column_of(expression); column && column->table->query != nullptr)
    return output_of(*column->table->query, column->column, outline);
  const auto* subquery = expression.as<sql::Subquery>();
  return subquery != nullptr && subquery->kind == sql::Subquery::Kind::scalar ? output_of(*subquery->query, 0, outline)
                                                                              : nullptr;
}

bool keeps_collation(const Type& column, const Expr& value, const Outline& outline) {
  return !outline.any_part(value, [&](const Expr& part) {
    const Type* type = declared_type(part, outline);
    return call_to(part, {"collate"}) != nullptr ||
           (type != nullptr && type->has_collation() && type->rules.collation != column.rules.collation);
  });
}

}  // namespace

const Type* declared_type(ColumnId column, const Outline& outline) {
  if (const Column* definition = column.definition()) return &definition->type;
  const Expr* output = output_of(*column.table->query, column.column, outline);
  return output != nullptr ? declared_type(*output, outline) : nullptr;
}

const Type* declared_type(const Expr& expression, const Outline& outline) {
  const Surroundings& around = outline.surroundings();
  if (const auto column = outline.column_of(expression)) return declared_type(*column, outline);
  if (const auto* local = expression.as<sql::LocalVariable>(); local != nullptr && around.routine != nullptr)
    return &around.routine->local_types[local->slot];
  if (const auto* column = expression.as<sql::TriggerColumn>(); column != nullptr && around.trigger_table != nullptr) {
    const std::optional<std::size_t> position = around.trigger_table->find_column(column->name);
    return position ? &around.trigger_table->columns[*position].type : nullptr;
  }
  const Expr* origin = origin_of(expression, outline);
  return origin != nullptr ? declared_type(*origin, outline) : nullptr;
}

Family family_of(const Expr& expression, const Outline& outline) {
  const Expr& meant = outline.meaning(expression);
  if (const Type* type = declared_type(meant, outline)) return family_of(*type);
  if (const Expr* origin = origin_of(meant, outline)) return family_of(*origin, outline);
  if (const auto* literal = meant.as<sql::Literal>()) return family_of(*literal);
  if (const auto* call = meant.as<sql::Call>()) return family_of(*call, outline);
  if (const auto* aggregate = meant.as<sql::Aggregate>()) return family_of(*aggregate, outline);
  if (const auto* cast = meant.as<sql::Cast>()) return family_of(*cast->type);
  const auto* subquery = meant.as<sql::Subquery>();
  return subquery != nullptr && subquery->kind != sql::Subquery::Kind::scalar ? Family::exact : Family::unknown;
}

bool has_spellings(const Type& type) {
  return type.kind == Type::Kind::json || (type.is_text() && type.rules.collation != Collation::binary &&
                                           type.rules.collation != Collation::utf8mb4_0900_bin);
}

bool has_spellings(const Expr& expression, const Outline& outline) {
  const Family family = family_of(expression, outline);
  if (family != Family::text && family != Family::unknown) return false;
  return outline.any_part(expression, [&outline](const Expr& part) {
    const std::optional<ColumnId> column = outline.column_of(part);
    if (!column) return false;
    if (const Column* definition = column->definition()) return has_spellings(definition->type);
    return std::ranges::any_of(outline.blocks_of(*column->table->query), [&](const QueryBlock* block) {
      return has_spellings(*block->outputs[column->column], outline);
    });
  });
}

bool matches_one_value(const Type& column, const Expr& value, const Outline& outline) {
  const auto* literal = value.as<sql::Literal>();
  if (value.as<sql::Parameter>() != nullptr || (literal != nullptr && literal->kind == sql::Literal::Kind::null))
    return true;
  const Family family = family_of(value, outline);
  // A double holds any short integer, and a server makes a constant an integer before it compares it with a BIGINT.
  if (column.kind == Type::Kind::integer && (column.bytes <= 4 || (literal != nullptr && family == Family::text)))
    return true;
  if (column.is_exact() || column.is_floating()) return family == Family::exact || family == family_of(column);
  if (column.is_temporal()) return family == Family::temporal || literal != nullptr;
  if (column.has_members() && literal != nullptr) return true;
  return column.has_collation() && family == Family::text && keeps_collation(column, value, outline);
}

bool stays_distinct(const Expr& value, const Type& column, const Outline& outline) {
  const Type* type = declared_type(value, outline);
  if (type == nullptr) return column.kind == Type::Kind::date && call_to(value, {"date"}) != nullptr;
  if (type->kind == Type::Kind::integer && column.kind == Type::Kind::integer) return column.bytes >= type->bytes;
  if (type->is_text() && column.is_text())
    return column.rules.collation == type->rules.collation && column.length >= type->length;
  return *type == column;
}

}  // namespace replsim::audit
