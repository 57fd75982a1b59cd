#pragma once

#include <string>

namespace replsim {

/// The server that a line between results names, or nothing: `== db1 ==`, `# db1`, `db1:`, `mysql -h db1`, `ssh db1` or
/// `root@db1 [(none)]>`.
std::string label_in(std::string_view line);

}  // namespace replsim
