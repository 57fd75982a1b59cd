#pragma once

#include <string>
#include <string_view>

namespace replsim {

/// A logged statement's verb in capitals, and for a definition its kind of object: "UPDATE", "DROP TABLE" or "CREATE
/// TEMPORARY". Empty if the text has no word. It reads any release's text in any sql_mode, and so does not parse it.
std::string statement_kind(std::string_view sql);

}  // namespace replsim
