#pragma once

#include <algorithm>
#include <vector>

#include "model/base/text.hpp"
#include "model/value/value.hpp"

namespace replsim {

/// A cell of a system table: text, a number, a moment, or NULL.
struct Cell {
  Cell() = default;
  Cell(Value given) : value(std::move(given)) {}
  Cell(std::string_view text) : value(Value::system_text(text)) {}
  Cell(const std::string& text) : value(Value::system_text(text)) {}
  Cell(const char* text) : value(Value::system_text(text)) {}
  template <std::integral Number>
  Cell(Number number) : value(Value::integer(static_cast<std::int64_t>(number))) {}

  Value value;
};

/// A row of a system table, by the names of its columns in lower case. Releases differ in which columns they have.
using Fields = std::vector<std::pair<std::string_view, Cell>>;

/// NULL if the row leaves it out.
inline Value field_of(const Fields& row, std::string_view column) {
  const auto found = std::ranges::find_if(row, [column](const auto& field) { return same_word(field.first, column); });
  return found == row.end() ? Value{} : found->second.value;
}

inline const char* yes_or_no(bool holds) { return holds ? "YES" : "NO"; }

}  // namespace replsim
