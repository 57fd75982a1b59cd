#pragma once

#include <ostream>

namespace CLI {
class App;
}

namespace replsim {

/// The man page, from what --help says of each command.
void write_manual(std::ostream& out, const CLI::App& program);

}  // namespace replsim
