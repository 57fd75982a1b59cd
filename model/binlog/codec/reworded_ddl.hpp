#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/sql/accounts.hpp"

namespace replsim {

/// The CREATE of a view or stored program that has no DEFINER, as a server logs it. Nothing for any other statement.
/// A server also lays out a routine's characteristics anew, which this does not.
std::optional<std::string> with_definer(std::string_view text, const sql::AccountName& account);
bool creates_routine(std::string_view text);

}  // namespace replsim
