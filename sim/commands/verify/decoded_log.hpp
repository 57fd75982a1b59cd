#pragma once

#include <string>

#include "reports/json_text.hpp"

namespace replsim {

/// Appends an entry for each group in the bytes of a log file. It has what a result's "binlog" has, and two more lists:
/// "lengths", with each event's type and size, and "images", with each row image's cells. The size of a Query event is
/// given without its statement, which a server may reword. Throws Refusal.
void add_decoded_groups(const std::string& name, std::string_view bytes, Json& groups);

}  // namespace replsim
