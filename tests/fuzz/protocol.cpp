// What a client sends to a served server.
#include "tests/fuzz/target.hpp"
#include "tests/serve/wire_client.hpp"

namespace replsim::fuzz {

/// The first byte says whether the client has logged in, and whether each line of the rest is a payload or all is raw.
void read(std::string_view input) {
  if (input.empty()) return;
  const auto fleet = test::fleet_of("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'a');");
  {
    test::WireClient client(*fleet);
    if (input.front() % 4 != 0) client.log_in();
    const bool is_framed = input.front() % 4 > 1;
    for (const std::string_view part : split(input.substr(1), '\n'))
      client.send(is_framed ? test::framed(part) : std::string(part));
  }
  fleet->finish();
}

}  // namespace replsim::fuzz
