// What a test's servers are started with.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/base/provenance.hpp"
#include "sim/mysqltest/test_tree.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim::mysqltest {

/// One way in which mysql-test-run would start a test's servers.
struct Combination {
  std::vector<std::string> names;                 // such as "row"
  std::vector<std::string> defaults;              // of every server, each OPTION=VALUE
  std::vector<std::vector<std::string>> servers;  // each one's own options
};

struct TestSetup {
  Policy policy;
  std::vector<Combination> combinations;
  std::map<std::string, std::string> environment;  // from the [ENV] groups
  std::string skipped;                             // why no server need be started, if that is known beforehand
};

/// From the test's includes, and the .opt, .cnf and combinations files beside it. Throws Refusal.
TestSetup read_setup(const Script& test, TestTree& tree, const Overrides& overrides);

/// The options of a command line, as in an .opt file, that bear on the model. Throws Refusal.
std::vector<std::string> server_arguments(std::string_view line, const Policy& policy);

/// What mysql-test-run gives all its servers, and what it gives one of them, where that is not the release's default.
std::vector<std::string> driver_defaults(const Policy& policy);
std::vector<std::string> driver_options(const Policy& policy, ServerId server, bool uses_log);

/// Servers are counted from 0 here, and from 1 in tests.
std::string server_name(ServerId server);
std::uint16_t port_of(ServerId server);

}  // namespace replsim::mysqltest
