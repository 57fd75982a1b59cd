#pragma once

#include <optional>

#include <nlohmann/json.hpp>

/// For the files that write JSON. It is too heavy a header for any other.
namespace replsim {

using Json = nlohmann::ordered_json;

/// On one line, with every control character escaped, since JSON is read at terminals too.
std::string dump(const Json& value);

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// A row of texts and NULLs.
inline Json cells_json(const std::vector<std::optional<std::string>>& cells) {
  Json row = Json::array();
  for (const std::optional<std::string>& cell : cells) row.push_back(or_null(cell));
  return row;
}

/// Null for a row that is not there.
inline Json cells_json(const std::optional<std::vector<std::optional<std::string>>>& cells) {
  return cells ? cells_json(*cells) : Json();
}

}  // namespace replsim
