#pragma once

#include "model/sql/definition.hpp"
#include "model/value/type.hpp"

namespace replsim {

/// The collation that a CHARACTER SET and COLLATE clause name, or `otherwise` if they name none.
Collation resolve_collation(const sql::CharsetSpec& spec, Collation otherwise, std::string_view near = {});

/// A declared type. Raises the server's error for sizes out of range.
Type resolve_type(const sql::TypeSpec& spec, Collation default_collation);

}  // namespace replsim
