#pragma once

#include <string>
#include <vector>

#include "model/base/provenance.hpp"
#include "model/cluster/configuration.hpp"

namespace replsim::mysqltest {

/// A setting in which a scenario's server differs from the one that mysql-test-run would start.
struct ChangedOption {
  std::string name;                    // as the release spells it
  std::vector<std::string> arguments;  // that give it on the command line
  std::string wanted;                  // these two as SQL
  std::string usual;
  bool needs_restart = false;
};

/// `format` is the one that the test asks the driver for.
std::vector<ChangedOption> changed_options(const Configuration& wanted, ServerId server, std::string_view format);

}  // namespace replsim::mysqltest
