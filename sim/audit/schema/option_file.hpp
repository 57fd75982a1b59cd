#pragma once

#include "reports/run_report.hpp"

namespace replsim::audit {

/// Adds, as OPTION=VALUE, those options of a my.cnf that bear on logging and that the release would read. Nothing else
/// of the file is kept or shown, since it may hold passwords. Throws Refusal for a value that the server would refuse.
void read_option_file(const std::string& path, const Policy& policy, std::vector<std::string>& options,
                      std::vector<Remark>& notes);

}  // namespace replsim::audit
