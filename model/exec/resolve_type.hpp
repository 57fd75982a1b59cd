#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// The collation that a CHARACTER SET and COLLATE clause name, or `otherwise` if they name none.
Collation resolve_collation(const Context& context, const sql::CharsetSpec& spec, Collation otherwise,
                            std::string_view near = {});

/// A declared type. Raises the server's error for sizes out of range.
Type resolve_type(const Context& context, const sql::TypeSpec& spec, Collation default_collation);

}  // namespace replsim
