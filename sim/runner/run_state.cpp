#include "sim/runner/run_state.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

namespace {

/// The id of SERVER/CONNECTION.
std::optional<std::uint64_t> connection_named(const Scenario& scenario, std::string_view name,
                                              const Referents& referents) {
  const std::size_t slash = name.find('/');
  const std::optional<ServerId> server = scenario.find_server(name.substr(0, slash));
  if (!server || slash == std::string_view::npos) return std::nullopt;
  const std::optional<std::uint64_t> id = referents.connection_id({*server, name.substr(slash + 1)});
  if (!id) throw Refusal(fmt::format("the connection {} is not open", name));
  return id;
}

}  // namespace

Coordinates coordinates_of(const Server& server) {
  const Binlog& log = server.binlog;
  const bool has_domains = server.instance.policy.is_on(Rule::domain_gtids);
  return {server.instance.uuid, log.files.empty() ? "" : log.name_of(log.end().file), std::to_string(log.end().offset),
          has_domains ? log.domains.latest().to_string() : log.executed.to_string()};
}

OpenClient* RunState::find(ClientRef client) {
  const auto found = std::ranges::find(clients, client, &OpenClient::client);
  return found == clients.end() ? nullptr : &*found;
}

std::string RunState::expand(const Scenario& scenario, std::string_view text) const {
  const auto id_of = [this](ClientRef client) -> std::optional<std::uint64_t> {
    const Connection* connection = world.find_connection(client);
    return connection == nullptr ? std::nullopt : std::optional(connection->session.id);
  };
  return expand_references(scenario, text, marks,
                           {[this](ServerId id) { return coordinates_of(world.server(id)); }, id_of});
}

std::string expand_references(const Scenario& scenario, std::string_view text,
                              const std::map<std::string, Coordinates>& marks, const Referents& referents) {
  constexpr std::array<std::string_view, 4> parts{"uuid", "file", "pos", "gtids"};
  constexpr std::array members{&Coordinates::uuid, &Coordinates::file, &Coordinates::position, &Coordinates::gtids};
  std::string result(text);
  for (std::size_t at = 0, end = 0;
       (at = result.find("${", at)) != std::string::npos && (end = result.find('}', at)) != std::string::npos; ++at) {
    const std::size_t dot = result.rfind('.', end);
    if (dot == std::string::npos || dot < at) continue;
    const std::string name = result.substr(at + 2, dot - at - 2);
    const std::string word = result.substr(dot + 1, end - dot - 1);
    if (const auto id = same_word(word, "id") ? connection_named(scenario, name, referents) : std::nullopt) {
      result.replace(at, end + 1 - at, std::to_string(*id));
      continue;
    }
    const std::optional<std::size_t> part = index_of_word(word, parts);
    const auto mark = marks.find(lower(name));
    const std::optional<ServerId> server = scenario.find_server(name);
    if (!part || (mark == marks.end() && !server)) continue;
    result.replace(at, end + 1 - at,
                   (mark != marks.end() ? mark->second : referents.coordinates(*server)).*members[*part]);
  }
  return result;
}

}  // namespace replsim
