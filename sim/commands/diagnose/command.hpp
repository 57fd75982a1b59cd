#pragma once

#include <string>
#include <vector>

#include "reports/run/report.hpp"
#include "sim/io/console.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim {

struct DiagnoseOptions {
  std::string folder;
  std::vector<std::string> servers;  // each NAME=PATH
  std::string dump;
  std::string schema;
  bool json = false;
  std::string html;
  std::string repairs;  // a folder
  std::string scenario;
};

/// `replsim diagnose`.
ExitStatus diagnose_command(const DiagnoseOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
