#pragma once

#include "model/value/type.hpp"

namespace replsim {

/// A number, date, time or member as a server keeps it in its own row: `type.packed_bytes()` bytes.
/// The value is one that a column of the type holds, and is not NULL.
std::string pack(const Value& value, const Type& type);
/// The reverse, for as many bytes as that gives. A member comes without its name. Throws MalformedBytes.
Value unpack(std::string_view bytes, const Type& type);

}  // namespace replsim
