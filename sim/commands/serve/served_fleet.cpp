#include "sim/commands/serve/served_fleet.hpp"

#include <fstream>

#include "model/exec/system/dictionary.hpp"
#include "sim/io/output.hpp"
#include "sim/protocol/handshake.hpp"

namespace replsim::serve {
namespace {

constexpr std::size_t password_size = 24;

bool keeps_session(const ServeOptions& options) { return !options.save.empty() || !options.html.empty(); }

Scenario starting_now(Scenario scenario) {
  const auto now =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
  scenario.epoch = scenario.epoch.value_or(now.count());
  return scenario;
}

std::string variable_for(std::string_view server, std::string_view part) {
  std::string name = upper(server);
  std::ranges::replace_if(
      name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return fmt::format("REPLSIM_{}_{}", name, part);
}

std::map<std::string, std::string> environment_for(const FleetAddresses& addresses) {
  const std::string host(Served::host);
  std::map<std::string, std::string> variables;
  std::vector<std::string> names;
  for (const FleetAddresses::Server& server : addresses.servers) {
    variables[variable_for(server.name, "HOST")] = host;
    variables[variable_for(server.name, "PORT")] = std::to_string(server.port);
    names.push_back(server.name);
  }
  variables.insert({{"REPLSIM_HOST", host},
                    {"REPLSIM_USER", "root"},
                    {"REPLSIM_PASSWORD", addresses.password},
                    {"REPLSIM_SERVERS", join(names, " ")},
                    {"REPLSIM_OPTION_FILE", addresses.option_file},
                    {"REPLSIM_JSON", addresses_json(addresses)},
                    {"MYSQL_HOME", std::filesystem::path(addresses.option_file).parent_path().string()}});
  return variables;
}

}  // namespace

ServedFleet::ServedFleet(Scenario scenario, const ServeOptions& options, const Overrides& overrides)
    : options_(options),
      listeners_(scenario.servers.size(), options.first_port),
      addresses_{protocol::random_text(password_size), (folder_.path() / "my.cnf").string()},
      fleet_(starting_now(std::move(scenario)), overrides,
             {listeners_.ports(), addresses_.password, options.save.empty() ? "session" : options.save,
              keeps_session(options)}) {
  for (ServerId id = 0; id < fleet_.world().server_count(); ++id) {
    const Instance& server = fleet_.world().server(id).instance;
    addresses_.servers.push_back({server.name, listeners_.ports()[id],
                                  Dictionary(server.policy).is(Dictionary::Style::mariadb) ? "mariadb" : "mysql"});
  }
  save(addresses_.option_file, [this](std::ostream& out) { out << option_file_text(addresses_); });
  std::filesystem::permissions(addresses_.option_file,
                               std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  listeners_.open(fleet_);
}

void ServedFleet::serve(const std::function<bool()>& goes_on) {
  listeners_.run([&goes_on] { return !was_interrupted() && goes_on(); });
}

std::string ServedFleet::serve_command(const ChildProcess::Streams& streams, std::optional<unsigned> timeout,
                                       const std::function<void()>& each_tick) {
  ChildProcess command(options_.command, streams, environment_for(addresses_));
  const Clock::time_point deadline = timeout ? Clock::now() + std::chrono::seconds(*timeout) : Clock::time_point::max();
  std::optional<int> status;
  serve([&] {
    each_tick();
    status = command.poll();
    return !status && Clock::now() < deadline;
  });
  const std::string& name = options_.command.front();
  if (was_interrupted()) return name + " was interrupted";
  if (!status) return fmt::format("{} had not ended after {}", name, count_of(timeout.value_or(0), "second"));
  return *status == 0  ? ""
         : *status < 0 ? name + " was killed by a signal"
                       : fmt::format("{} exited with status {}", name, *status);
}

EndedSession ServedFleet::finish(std::string command_failure) {
  if (!options_.command.empty()) fleet_.direct(".judge", LiveFleet::Origin::console);
  EndedSession ended{fleet_.finish(), keeps_session(options_) ? fleet_.session_text() : ""};
  ended.report.command_failure = std::move(command_failure);
  return ended;
}

}  // namespace replsim::serve
