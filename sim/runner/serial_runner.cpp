#include "sim/runner/serial_runner.hpp"

#include "model/sql/parse.hpp"

namespace replsim {

sql::StatementPtr SerialRunner::parse(ClientRef client, std::string sql) {
  return sql::parse(sql::Text::of(std::move(sql)), world_.dialect(client));
}

std::optional<Outcome> SerialRunner::perform(Action action) {
  std::optional<Outcome> outcome = world_.perform(std::move(action));
  scheduler_.catch_up(world_);
  return outcome;
}

}  // namespace replsim
