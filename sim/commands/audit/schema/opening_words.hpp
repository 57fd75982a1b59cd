#pragma once

#include <optional>

#include "model/storage/schema.hpp"

/// What the first words of a statement tell, where it cannot be parsed.
namespace replsim::audit {

/// The table, view or routine that a definition makes or changes. That of a trigger or index is its table.
std::optional<ObjectName> subject_of(std::string_view sql, const std::string& database);

/// Whether it is an INSERT, REPLACE or SET, none of which a schema depends on.
bool is_data_or_setting(std::string_view sql);

}  // namespace replsim::audit
