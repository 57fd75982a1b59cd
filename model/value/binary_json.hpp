#pragma once

#include "model/value/json.hpp"

/// JSON as MySQL stores and logs it.
namespace replsim::json {

/// A number with a fraction becomes a DECIMAL if a double would be printed otherwise.
std::string to_binary(std::string_view document);
/// Gives normalized text. Throws MalformedBytes.
std::string from_binary(std::string_view bytes);

std::string diffs_to_binary(std::span<const Diff> diffs);
/// Throws MalformedBytes.
std::vector<Diff> diffs_from_binary(std::string_view bytes);

}  // namespace replsim::json
