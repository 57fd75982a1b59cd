#pragma once

#include <nlohmann/json.hpp>

/// For the files that write JSON. It is too heavy a header for any other.
namespace replsim {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace replsim
