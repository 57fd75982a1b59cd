#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

/// What json.cpp and binary_json.cpp share. It is too heavy a header for any other file.
namespace replsim::json {

using Json = nlohmann::json;

/// For a document that is printed again. A number with a fraction is held as its digits, in a binary value, so that a
/// DECIMAL keeps its scale. Such values cannot be compared.
Json parse_keeping_digits(std::string_view text);
std::string quote(std::string_view text);
std::string print_real(double number);
/// In the order in which MySQL keeps them.
std::vector<std::string> sorted_keys(const Json& object);

}  // namespace replsim::json
