// For a build without MariaDB Connector/C.

#include "model/base/error.hpp"
#include "sim/commands/verify/real/connection.hpp"

namespace replsim::real {

void require_connector() {
  throw Refusal("this replsim was built without MariaDB Connector/C, which verify needs", {},
                "install libmariadb-dev, and build it again");
}

std::unique_ptr<Connection> connect_to(const std::filesystem::path& /*socket*/, unsigned /*timeout*/) {
  require_connector();
  return nullptr;
}

}  // namespace replsim::real
