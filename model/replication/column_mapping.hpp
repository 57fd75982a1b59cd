#pragma once

#include "model/exec/context.hpp"

/// Row events carry columns by position, and values as bytes: without names, signedness or character sets.
namespace replsim {

/// Raises the applier's error unless replica_type_conversions lets each column of the source's table into the
/// replica's.
void check_column_types(const TableSchema& source, const TableSchema& replica, const Settings& globals);

/// What the replica's column makes of the bytes that the source's column wrote.
Value reinterpret(const Value& value, const Type& source, const Type& replica, const Settings& globals);

}  // namespace replsim
