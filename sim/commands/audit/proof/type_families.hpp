#pragma once

#include "sim/commands/audit/proof/resolved_statement.hpp"

/// As much of an expression's type as a proof needs. Where it cannot tell, the answer is the one that proves less.
namespace replsim::audit {

enum class Family : std::uint8_t { unknown, exact, floating, temporal, text };

/// Null unless the expression just reads a column, or a routine's variable.
const Type* declared_type(const Expr& expression, const Outline& outline);
const Type* declared_type(ColumnId column, const Outline& outline);
Family family_of(const Expr& expression, const Outline& outline);

/// Whether values that compare as equal can differ, as 'a' and 'A' do.
bool has_spellings(const Type& type);
bool has_spellings(const Expr& expression, const Outline& outline);
/// Whether `column = value` can hold only for values of the column that are equal to each other. Text that is compared
/// with a number, for one, matches '1', '01' and '1x'.
bool matches_one_value(const Type& column, const Expr& value, const Outline& outline);
/// Whether values that differ still do, once they are stored in that column.
bool stays_distinct(const Expr& value, const Type& column, const Outline& outline);

}  // namespace replsim::audit
