#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace replsim::mysqltest {

/// The files themselves, and in place of each folder the tests in it or in its t/, in order of name. Throws Refusal.
std::vector<std::string> with_tests_of_folders(std::span<const std::string> paths);

/// Whether the disabled.def of its suite lists the test.
bool is_disabled(const std::string& test);

}  // namespace replsim::mysqltest
