#include "sim/commands/audit/proof/type_families.hpp"

#include "model/base/text.hpp"
#include "model/exec/query/planner.hpp"

namespace replsim::audit {
namespace {

Family family_of(const Type& type) {
  if (type.is_exact()) return Family::exact;
  if (type.is_floating()) return Family::floating;
  if (type.is_temporal()) return Family::temporal;
  return type.has_collation() ? Family::text : Family::unknown;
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

/// Its type is the session's to decide, so the binder's is a guess.
bool is_untyped(const Expr& part) {
  return part.as<sql::UserVariable>() != nullptr || part.as<sql::Parameter>() != nullptr;
}

bool keeps_collation(const Type& column, const Expr& value, const Outline& outline) {
  const Type* bound = outline.type_of(value);
  if (bound != nullptr && column.is_text() && !can_probe(column, *bound)) return false;
  return !outline.any_part(value, [&](const Expr& part) {
    const Type* type = declared_type(part, outline);
    return call_to(part, {"collate"}) != nullptr || part.as<sql::UserVariable>() != nullptr ||
           (type != nullptr && type->has_collation() && type->rules.collation != column.rules.collation);
  });
}

/// Whether two of the strings that a choice is made among may differ and yet compare as equal.
bool chooses_among_spellings(const Expr& choice, const Outline& outline) {
  std::map<std::string, std::string_view> spellings;
  bool has_accents = false;
  return outline.any_part(choice, [&](const Expr& part) {
    if (is_untyped(part) || part.as<sql::LocalVariable>() != nullptr) return true;
    const auto* literal = part.as<sql::Literal>();
    if (literal == nullptr || literal->kind != sql::Literal::Kind::string) return false;
    has_accents |= std::ranges::any_of(literal->text, [](unsigned char byte) { return byte > '~'; });
    return spellings.emplace(lower(trim(literal->text)), literal->text).first->second != literal->text ||
           (has_accents && spellings.size() > 1);
  });
}

/// Whether the function can give 'a' for one row and 'A' or 'a ' for another, from columns that have no spellings.
bool makes_spellings(const Expr& part, const Outline& outline) {
  const auto is_column = [&outline](const Expr& one) { return outline.column_of(one).has_value(); };
  const auto is_string_column = [&](const Expr& one) {
    return is_column(one) && family_of(one, outline) == Family::text;
  };
  if (part.as<sql::Cast>() != nullptr || call_to(part, {"collate"}) != nullptr) {
    const Type* type = outline.type_of(part);
    return (type == nullptr || has_spellings(*type)) && outline.any_part(part, is_string_column);
  }
  if (call_to(part, {"char", "repeat", "space", "rpad"}) != nullptr) return outline.any_part(part, is_column);
  return call_to(part, {"if", "case", "simple case", "elt", "coalesce", "ifnull", "greatest", "least", "make_set"}) !=
             nullptr &&
         outline.any_part(part, is_column) && chooses_among_spellings(part, outline);
}

}  // namespace

const Type* declared_type(ColumnId column, const Outline& outline) {
  if (const Column* definition = column.definition()) return &definition->type;
  if (column.table->query == nullptr) return nullptr;
  const Expr* output = output_of(*column.table->query, column.column, outline);
  return output != nullptr ? declared_type(*output, outline) : nullptr;
}

const Type* declared_type(const Expr& expression, const Outline& outline) {
  if (const auto column = outline.column_of(expression)) return declared_type(*column, outline);
  if (expression.as<sql::LocalVariable>() != nullptr || expression.as<sql::TriggerColumn>() != nullptr)
    return outline.type_of(expression);
  const Expr* origin = origin_of(expression, outline);
  return origin != nullptr ? declared_type(*origin, outline) : nullptr;
}

Family family_of(const Expr& expression, const Outline& outline) {
  const Type* type = declared_type(expression, outline);
  if (type != nullptr) return family_of(*type);
  type = outline.type_of(expression);
  // Text that is mixed with a variable of unknown type is bound as a double.
  if (type == nullptr || (type->is_floating() && outline.any_part(expression, is_untyped))) return Family::unknown;
  return family_of(*type);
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
    if (!column) return makes_spellings(part, outline);
    if (const Column* definition = column->definition()) return has_spellings(definition->type);
    if (column->table->query == nullptr) return true;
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
