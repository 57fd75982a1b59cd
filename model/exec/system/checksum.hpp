#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// As CHECKSUM TABLE gives it: the sum of a CRC-32 of each row as the server holds it in memory.
std::uint32_t table_checksum(const Context& context, const Table& table);

}  // namespace replsim
