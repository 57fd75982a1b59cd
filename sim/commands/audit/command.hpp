#pragma once

#include "sim/runner/overrides.hpp"

namespace replsim::audit {

struct AuditOptions {
  std::vector<std::string> logs;
  std::vector<std::string> schemas;
  std::vector<std::string> replica_schemas;
  std::vector<std::string> option_files;
  std::vector<std::string> target;
  std::string database;
  std::string allow_list;
  bool updates = false;
  std::string witnesses;  // a folder
  std::string junit;
  bool json = false;
  bool lists_all = false;
};

ExitStatus audit_command(const AuditOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim::audit
