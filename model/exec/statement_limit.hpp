#pragma once

#include "model/sql/statement.hpp"

namespace replsim {

struct Context;

/// The LIMIT of an UPDATE, DELETE or INSERT ... SELECT itself, as opposed to one in something that it calls.
enum class OwnLimit : std::uint8_t {
  none,
  leaves_rows_open,
  fixes_rows,  // whatever the data, since ORDER BY and the equalities in WHERE cover a unique key
};

OwnLimit own_limit_of(const Context& context, const sql::Statement& statement);

}  // namespace replsim
