#include "sim/check/expectations.hpp"

#include "model/base/text.hpp"
#include "reports/event_text.hpp"
#include "sim/scenario/rule_setting.hpp"

namespace replsim {
namespace {

std::string show_rows(std::span<const Difference::Cells> rows) {
  constexpr std::size_t most = 10;
  std::vector<std::string> shown;
  for (const Difference::Cells& row : rows.first(std::min(rows.size(), most))) {
    std::vector<std::string> cells;
    for (const std::optional<std::string>& cell : row)
      cells.push_back(!cell                                                    ? "NULL"
                      : number_prefix(*cell).digits == *cell && !cell->empty() ? *cell
                                                                               : quote_string(*cell));
    shown.push_back('(' + join(cells, ", ") + ')');
  }
  return rows.empty() ? "no rows" : join(shown, ", ") + (rows.size() > most ? ", ..." : "");
}

std::vector<Difference::Cells> cells_of(const ResultSet& result) {
  std::vector<Difference::Cells> rows;
  for (const Row& row : result.rows) {
    rows.emplace_back();
    for (const Value& value : row) rows.back().push_back(value.to_cell());
  }
  return rows;
}

bool names_table(std::string_view given, std::string_view table) {
  return given.empty() || given == table || table.ends_with('.' + std::string(given));
}

bool breaks_consistency(const Finding& finding) { return finding.is_fault || finding.kind == FindingKind::behind; }

/// An event is matched by the start of its name, and a statement may leave out "Query: ".
bool matches_event(const std::string& given, std::string_view name) {
  const auto starts = [&given](std::string_view text) { return same_word(text.substr(0, given.size()), given); };
  return starts(name) || (name.starts_with("Query: ") && starts(name.substr(7)));
}

bool has_value(const Server& server, std::string_view option, std::string_view value) {
  if (same_word(option, "profile")) return same_word(server.instance.policy.profile(), value);
  if (const RuleInfo* rule = find_rule(option))
    return server.instance.policy.value(rule->id) == rule_setting(*rule, value).value;
  const VariableInfo& variable = variable_named(option, option);
  Configuration probe(1, server.instance.policy);
  try {
    probe.set(option, value);
  } catch (const Refusal& refusal) {
    throw refusal.at(value);
  }
  return same_word(probe.options.read(variable).to_string(), server.instance.globals.read(variable).to_string());
}

}  // namespace

bool same_finding(const Finding& a, const Finding& b) {
  const auto line = [](const Finding& finding) { return finding.place ? finding.place->line : 0; };
  return a.kind == b.kind && a.servers == b.servers && a.table == b.table && a.error == b.error && line(a) == line(b);
}

bool Judge::applies(const Expectation& expectation) const {
  for (const std::string_view server : expectation.servers) scenario_.server_named(server);
  bool all = true;
  for (const Expectation::When& condition : expectation.conditions) {
    const Server& server = started_.server(scenario_.server_named(condition.server));
    const auto matching = std::ranges::count_if(
        condition.values, [&](std::string_view value) { return has_value(server, condition.option, value); });
    all &= (matching > 0) == condition.equal;
  }
  return all;
}

bool Judge::expects(const Finding& finding) const {
  return std::ranges::any_of(seen_, [&finding](const Finding& known) { return same_finding(known, finding); });
}

void Judge::accept(Finding finding) {
  finding.expected = true;
  if (!expects(finding)) seen_.push_back(std::move(finding));
}

bool Judge::in_scope(const Expectation& expectation, std::span<const std::string> servers) const {
  return expectation.servers.empty() || std::ranges::any_of(expectation.servers, [&](std::string_view name) {
           return std::ranges::count(servers, scenario_.servers[scenario_.server_named(name)].name) > 0;
         });
}

Judge::Observation Judge::observe_findings(const Expectation& expectation, std::vector<Finding> findings) {
  const auto* wanted = std::get_if<Expectation::Found>(&expectation.claim);
  std::erase_if(findings, [&](const Finding& finding) { return !in_scope(expectation, finding.servers); });
  const auto is_relevant = [wanted](const Finding& finding) {
    return wanted != nullptr ? finding.kind == wanted->kind && names_table(wanted->table, finding.table)
                             : breaks_consistency(finding);
  };
  const bool wants_some = (wanted != nullptr) != expectation.negated;
  const bool has_some = std::ranges::any_of(findings, is_relevant);
  std::vector<std::string> found;
  for (const Finding& finding : findings) {
    if (has_some ? is_relevant(finding) : breaks_consistency(finding)) found.push_back(finding.summary);
    if (wants_some && is_relevant(finding)) accept(finding);
  }
  return {has_some == (wanted != nullptr), found.empty() ? "the servers agree" : join(found, "; ")};
}

Judge::Observation Judge::observe_statement(const Expectation& expectation, const Subject& last) {
  const Outcome& outcome = last.outcome;
  const std::string server(scenario_.servers[last.server].name);
  if (!in_scope(expectation, std::array{server})) return {expectation.negated, "the statement before ran on " + server};
  const bool failed = outcome.error.code != ErrorCode::none;
  const std::string error =
      failed ? fmt::format("error {}: {}", outcome.error.number(), outcome.error.message) : "no error";
  if (const auto* raised = std::get_if<Expectation::Raised>(&expectation.claim)) {
    const auto matches = [raised](const Condition& condition) {
      return raised->number.value_or(condition.number()) == condition.number();
    };
    if (raised->is_error && failed && matches(outcome.error) && !expectation.negated)
      expected_errors_.insert(last.step);
    if (raised->is_error) return {failed && matches(outcome.error), "the statement gave " + error};
    std::vector<std::string> numbers;
    for (const Condition& warning : outcome.warnings) numbers.push_back(std::to_string(warning.number()));
    return {std::ranges::any_of(outcome.warnings, matches),
            numbers.empty() ? "the statement gave no warning" : "the statement gave warning " + join(numbers, ", ")};
  }
  if (std::holds_alternative<Expectation::Waited>(expectation.claim))
    return {last.waited, last.waited ? "the statement waited" : "the statement did not wait"};
  if (failed) return {expectation.negated, "the statement gave " + error};
  if (const auto* affected = std::get_if<Expectation::Affected>(&expectation.claim)) {
    return {affected->count == outcome.result.affected,
            "the statement affected " + count_of(outcome.result.affected, "row")};
  }
  if (!outcome.result.rows) return {expectation.negated, "the statement is not a query"};
  const std::vector<Difference::Cells> rows = cells_of(*outcome.result.rows);
  const std::vector<Difference::Cells>& wanted = std::get<Expectation::Returned>(expectation.claim).rows;
  return {wanted.empty() ? !rows.empty() : rows == wanted, "the query gave " + show_rows(rows)};
}

std::vector<ServerId> Judge::servers_of(const Expectation& expectation, ServerId by_default) const {
  std::vector<ServerId> servers(std::max<std::size_t>(expectation.servers.size(), 1), by_default);
  std::ranges::transform(expectation.servers, servers.begin(),
                         [this](std::string_view name) { return scenario_.server_named(name); });
  return servers;
}

Judge::Observation Judge::observe_error_logs(const Expectation& expectation, const World& world,
                                             ServerId by_default) const {
  const auto& wanted = std::get<Expectation::ErrorLogged>(expectation.claim);
  Observation observation;
  for (const ServerId id : servers_of(expectation, by_default)) {
    const AppendLog<ErrorLogLine>& log = world.server(id).instance.error_log;
    std::size_t count = 0;
    for (std::size_t at = 0; at < log.size(); ++at) {
      if (lower(log[at].to_string()).find(lower(wanted.text)) != std::string::npos) ++count;
    }
    observation = {wanted.lines ? std::cmp_equal(count, *wanted.lines) : count > 0,
                   fmt::format("the error log of {} has {}, {} with that text", world.name_of(id),
                               count_of(log.size(), "line"), count)};
    if (observation.holds == expectation.negated) break;
  }
  return observation;
}

Judge::Observation Judge::observe_logs(const Expectation& expectation, const World& world, ServerId by_default) const {
  const auto& wanted = std::get<Expectation::Logged>(expectation.claim).groups;
  Observation observation;
  for (const ServerId id : servers_of(expectation, by_default)) {
    const Server& server = world.server(id);
    const std::vector<std::size_t> log = server.binlog.kept_groups();
    const std::size_t first = log.size() - std::min(log.size(), wanted.size());
    observation.holds = log.size() >= wanted.size();
    std::vector<std::string> shown;
    for (std::size_t at = first; at < log.size(); ++at) {
      const std::vector<std::string> names = event_names(*server.binlog.groups[log[at]]);
      observation.holds &= std::ranges::equal(wanted[at - first], names, matches_event);
      shown.push_back(quote_string(join(names, " | ")));
    }
    observation.found = fmt::format("the log of {} {}", server.instance.name,
                                    shown.empty() ? "is empty" : "ends with " + join(shown, ", "));
    if (observation.holds == expectation.negated) break;
  }
  return observation;
}

Judge::Observation Judge::observe_link(const Expectation& expectation, const Link& link) {
  using Kind = Expectation::ReplicaState::Kind;
  const auto& wanted = std::get<Expectation::ReplicaState>(expectation.claim);
  const std::optional<Finding> stop = check_stopped(link);
  const bool running = link.channel.receiver.running && link.channel.applier.running;
  const std::size_t behind = link.groups_behind();
  const int error = stop ? stop->error : 0;
  const bool holds = wanted.kind == Kind::running  ? running
                     : wanted.kind == Kind::behind ? behind > 0
                                                   : !running && wanted.error.value_or(error) == error;
  if (holds != expectation.negated && stop && wanted.kind != Kind::behind) accept(*stop);
  return {holds, stop ? stop->summary
                      : fmt::format("{} is {}, {} behind", link.replica_name(),
                                    running ? "running" : "stopped without an error", count_of(behind, "transaction"))};
}

/// A server with several sources is running if all its channels are, and stopped or behind if any is.
Judge::Observation Judge::observe_replicas(const Expectation& expectation, const World& world) {
  const bool needs_all =
      std::get<Expectation::ReplicaState>(expectation.claim).kind == Expectation::ReplicaState::Kind::running;
  Observation observation{expectation.negated, "there is no such replica"};
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Server& replica = world.server(id);
    if (replica.channels.empty() || !in_scope(expectation, std::array{replica.instance.name})) continue;
    for (const Channel& channel : replica.channels) {
      observation = observe_link(expectation, {scenario_, world, replica, channel});
      if (observation.holds != needs_all) break;
    }
    if (observation.holds == expectation.negated) break;
  }
  return observation;
}

std::string Judge::judge(const Expectation& expectation, const World& world,
                         const std::function<std::vector<Finding>()>& findings, ServerId last) {
  const auto& claim = expectation.claim;
  const Observation observation =
      std::holds_alternative<Expectation::ReplicaState>(claim)  ? observe_replicas(expectation, world)
      : std::holds_alternative<Expectation::ErrorLogged>(claim) ? observe_error_logs(expectation, world, last)
      : std::holds_alternative<Expectation::Logged>(claim)      ? observe_logs(expectation, world, last)
                                                                : observe_findings(expectation, findings());
  return observation.holds == expectation.negated ? observation.found : std::string{};
}

std::string Judge::judge(const Expectation& expectation, const Subject& statement) {
  const Observation observation = observe_statement(expectation, statement);
  return observation.holds == expectation.negated ? observation.found : std::string{};
}

}  // namespace replsim
