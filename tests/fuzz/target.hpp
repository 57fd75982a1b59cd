#pragma once

#include <string>
#include <string_view>

/// Each other file of this folder but entry.cpp is one libFuzzer target.
namespace replsim::fuzz {

/// Defined by the target. It may throw Refusal, which is the right answer to bad input. Anything else is a finding.
void read(std::string_view input);

/// The path of a file in memory that holds the input, until the next call.
std::string as_file(std::string_view input);

}  // namespace replsim::fuzz
