#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// These raise the release's error for a name that only other releases have.
void check_has_collation(const Policy& policy, std::string_view name);
void check_has_charset(const Policy& policy, std::string_view name);
/// The collation that a CHARACTER SET and COLLATE clause name, or `otherwise` if they name none.
Collation resolve_collation(const Context& context, const sql::CharsetSpec& spec, Collation otherwise,
                            std::string_view near = {});

/// A declared type. Raises the server's error for sizes out of range.
Type resolve_type(const Context& context, const sql::TypeSpec& spec, Collation default_collation);
/// The size of the smallest TEXT or BLOB type that holds so many bytes.
std::uint32_t long_text_holding(std::uint64_t wanted);

}  // namespace replsim
