#pragma once

#include "tests/commands.hpp"
#include "tests/support.hpp"

namespace replsim::test {

inline constexpr std::string_view on_pair = "--source include/master-slave.inc\n";

inline Overrides on_release(std::string profile, std::vector<std::string> options = {}) {
  return read_overrides({std::move(profile), std::move(options)});
}

inline RunReport run_test_text(std::string_view text, const std::string& profile = "mariadb-10.11") {
  return run_scenario("pasted.test", std::string(text), on_release(profile));
}

}  // namespace replsim::test
