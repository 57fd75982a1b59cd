#include "sim/mysqltest/test_writer.hpp"

namespace replsim::mysqltest {

void save_test(const std::filesystem::path&, const std::string&, const std::string&, const Overrides&) {}

}  // namespace replsim::mysqltest
