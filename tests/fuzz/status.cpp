// What clients print of a server's status, as failover reads it.

#include "sim/commands/failover/input/inputs.hpp"
#include "tests/fuzz/target.hpp"

void replsim::fuzz::read(std::string_view input) { read_inputs(std::array{as_file(input)}, {}, {}); }
