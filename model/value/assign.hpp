#pragma once

#include "model/value/convert.hpp"

namespace replsim {

/// The value as a column or variable of that type stores it, with the server's warnings and strict-mode errors.
/// NULL stays NULL. A TIMESTAMP is stored in UTC.
Value assign(const Value& value, const Type& type, std::string_view column, const Conversion& conversion);

/// A stored TIMESTAMP as a session in that time zone reads it.
Value timestamp_in_zone(const Value& stored, const TimeZone& zone);

}  // namespace replsim
