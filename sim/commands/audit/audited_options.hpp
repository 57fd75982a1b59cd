#pragma once

#include "sim/formats/option_file.hpp"

namespace replsim::audit {

/// Those options of a my.cnf that bear on a source's logging, each as OPTION=VALUE. Nothing else of the file is kept or
/// shown. Throws Refusal for a value that the server would refuse.
std::vector<std::string> audited_options(const OptionFile& file, const Policy& policy, std::vector<Remark>& notes);
/// The lines of it that could change a verdict, and that the audit cannot take into account.
std::vector<UnreadLines> unaudited_options(const OptionFile& file);

}  // namespace replsim::audit
