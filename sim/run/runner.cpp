#include "sim/run/runner.hpp"

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "sim/check/expectations.hpp"
#include "sim/check/link.hpp"
#include "sim/run/parse_ahead.hpp"
#include "sim/run/replication_pump.hpp"

namespace replsim {
namespace {

constexpr std::size_t steps_between_progress = 4096;
constexpr std::size_t most_errors_listed = 10;
constexpr std::size_t most_unsafe_findings = 1000;

class Runner {
 public:
  Runner(const Scenario& scenario, const Overrides& overrides, RunReport& report, StepId& step)
      : scenario_(scenario),
        report_(report),
        world_(report.world = build_world(scenario, overrides, report.notes)),
        judge_(scenario, world_),
        step_(step) {
    for (const Client& client : scenario.clients) client_servers_.push_back(scenario.server_named(client.server));
  }

  void run(const Progress& progress) {
    report_.steps.reserve(scenario_.steps.size());
    for (step_ = 0; step_ < scenario_.steps.size(); ++step_) {
      const Step& step = scenario_.steps[step_];
      if (step.directive) {
        std::visit([this](const auto& directive) { perform(directive); }, *step.directive);
      } else {
        execute(step);
      }
      if (is_statement_on_a_root(step_ + 1) && !step.directive) {
        pump_.catch_up_unseen();
      } else {
        pump_.catch_up();
      }
      if (progress && step_ % steps_between_progress == 0) progress(step_, scenario_.steps.size());
    }
    for (const auto& [server, connection] : open_connections_) {
      world_.disconnect(server, connection, step_);
      pump_.catch_up();
    }
    conclude();
  }

 private:
  using ConnectionName = std::pair<ServerId, std::string_view>;

  /// Such a statement cannot tell how far any replica has got.
  bool is_statement_on_a_root(StepId id) const {
    if (id == scenario_.steps.size()) return false;
    const Step& step = scenario_.steps[id];
    return !step.directive && !replicas_.contains(client_servers_[step.client]) &&
           step.text.find("${") == std::string_view::npos;
  }

  /// Replaces ${name.uuid} and ${name.gtids}.
  sql::Text substituted(const Step& step) const {
    if (step.text.find("${") == std::string_view::npos) return {scenario_.sources.text(step.file), step.text};
    std::string text(step.text);
    for (std::size_t at = 0, end = 0;
         (at = text.find("${", at)) != std::string::npos && (end = text.find('}', at)) != std::string::npos; ++at) {
      const std::size_t dot = text.rfind('.', end);
      if (dot == std::string::npos || dot < at) continue;
      const std::string name = text.substr(at + 2, dot - at - 2);
      const std::string part = text.substr(dot + 1, end - dot - 1);
      const auto mark = marks_.find(name);
      const std::optional<ServerId> server = scenario_.find_server(name);
      if (mark == marks_.end() && !server) continue;
      if (part == "file" || part == "pos") not_modelled("positions in a binary log");
      const Coordinates place = mark != marks_.end() ? mark->second : coordinates(*server);
      if (part == "uuid" || part == "gtids") text.replace(at, end + 1 - at, part == "uuid" ? place.uuid : place.gtids);
    }
    return text == step.text ? sql::Text{scenario_.sources.text(step.file), step.text} : sql::Text::of(std::move(text));
  }

  void execute(const Step& step) {
    const ServerId server = client_servers_[step.client];
    const std::string_view connection = scenario_.clients[step.client].connection;
    if (std::ranges::count(open_connections_, ConnectionName{server, connection}) == 0)
      open_connections_.emplace_back(server, connection);
    Outcome outcome;
    try {
      const sql::Dialect dialect = world_.dialect(server, connection);
      sql::StatementPtr statement = parsed_.statement(step_, dialect);
      if (!statement) statement = sql::parse(substituted(step), dialect);
      outcome = world_.execute(server, connection, std::move(statement), step_);
    } catch (const SqlError& error) {
      outcome.error = error.condition();  // a server rejects some programs as it parses them
    }
    record(step, server, outcome);
    last_ = {step_, server, std::move(outcome)};
  }

  void record(const Step& step, ServerId server, const Outcome& outcome) {
    StepReport& entry = report_.steps.emplace_back(StepReport{step.file, step.line, outcome.result.affected});
    const bool failed = outcome.error.code != ErrorCode::none;
    if (failed || !outcome.warnings.empty() || outcome.result.rows) {
      entry.details = std::make_shared<const StepReport::Details>(
          StepReport::Details{outcome.error, outcome.warnings, outcome.result.rows});
    }
    if (failed) errors_.emplace_back(step_, entry.details);
    for (const std::string& note : outcome.notes) report_.notes.push_back({scenario_.place_of(step_), note});
    const auto unsafe = std::ranges::find(outcome.warnings, ErrorCode::unsafe_statement, &Condition::code);
    if (unsafe == outcome.warnings.end() || warnings_.size() == most_unsafe_findings) return;
    warnings_.push_back({.kind = FindingKind::unsafe_statement,
                         .is_fault = false,
                         .servers = {world_.server(server).instance.name},
                         .summary = fmt::format("{} ({})", unsafe->message, unsafe->number()),
                         .place = scenario_.place_of(step_),
                         .cause = {"unsafe-statement", unsafe->message, "Set binlog_format to ROW or MIXED."}});
  }

  void perform(const Replicate& link) {
    for (std::size_t at = 1; at < link.chain.size(); ++at) {
      const ServerId replica = scenario_.server_named(link.chain[at]);
      if (!replicas_.insert(replica).second) not_modelled("a replica with a second source", link.chain[at]);
      world_.link(scenario_.server_named(link.chain[at - 1]), replica, std::string(link.channel), link.by_file);
    }
    pump_.follow_topology();
  }

  struct Coordinates {
    std::string uuid;
    std::string gtids;
  };
  Coordinates coordinates(ServerId id) const {
    return {world_.server(id).instance.uuid, world_.server(id).binlog.executed.to_string()};
  }
  void perform(const Mark& mark) { marks_[std::string(mark.name)] = coordinates(scenario_.server_named(mark.server)); }

  void perform(const Disconnect& disconnect) {
    const ConnectionName name{scenario_.server_named(disconnect.client.server), disconnect.client.connection};
    if (std::erase(open_connections_, name) == 0)
      throw Refusal("this connection is not open", disconnect.client.server);
    world_.disconnect(name.first, name.second, step_);
  }

  void perform(const Expectation& expectation) {
    report_.has_expectations = true;
    if (judge_.applies(expectation))
      report_.checks.push_back({scenario_.place_of(step_), judge_.judge(expectation, world_, last_, warnings_)});
  }

  void report_errors() {
    for (const auto& [step, details] : errors_) {
      if (judge_.expects_error_of(step)) continue;
      const std::string text = fmt::format("{}: {}", details->error.number(), details->error.message);
      if (report_.has_expectations) {
        report_.checks.push_back({scenario_.place_of(step), "no .expect allows error " + text});
      } else if (++report_.error_count <= most_errors_listed) {
        report_.errors.push_back({scenario_.place_of(step), text});
      }
    }
  }

  /// The findings at the end, and those that came and went if an .expect saw them or should have.
  void conclude() {
    std::vector<Finding>& findings = report_.findings = check_replicas(scenario_, world_);
    findings.insert(findings.end(), warnings_.begin(), warnings_.end());
    const auto is_listed = [&findings](const Finding& finding) {
      return std::ranges::any_of(findings, [&finding](const Finding& other) { return same_finding(finding, other); });
    };
    const auto add_repaired = [&](Finding finding) {
      if (is_listed(finding)) return;
      finding.summary += " (no longer so at the end)";
      finding.is_resolved = true;
      finding.is_fault = finding.is_fault && report_.has_expectations;
      findings.push_back(std::move(finding));
    };
    std::ranges::for_each(judge_.seen(), add_repaired);
    std::ranges::for_each(pump_.stops(), add_repaired);
    for (Finding& finding : findings) finding.expected = judge_.expects(finding);
    report_errors();
  }

  const Scenario& scenario_;
  RunReport& report_;
  World& world_;
  Judge judge_;
  StepId& step_;
  ParseAhead parsed_{scenario_};
  ReplicationPump pump_{scenario_, world_, step_};
  std::vector<ServerId> client_servers_;
  std::set<ServerId> replicas_;
  std::vector<ConnectionName> open_connections_;  // in order of first use
  std::map<std::string, Coordinates> marks_;
  std::optional<Judge::Subject> last_;
  std::vector<std::pair<StepId, std::shared_ptr<const StepReport::Details>>> errors_;
  std::vector<Finding> warnings_;
};

RunReport refused(std::string file, Place place, const Refusal& refusal) {
  return {.file = std::move(file), .refusal = Diagnostic{std::move(place), refusal.what(), refusal.hint()}};
}

}  // namespace

RunReport run_scenario(std::string name, std::string text, const Overrides& overrides, const Progress& progress) {
  Scenario scenario;
  StepId step = ~StepId{0};
  const auto refuse = [&](const Refusal& refusal) {
    const Place running = step < scenario.steps.size() ? scenario.place_of(step) : Place{name};
    return refused(name, scenario.sources.locate(refusal.position()).value_or(running), refusal);
  };
  try {
    read_scenario(scenario, name, std::move(text));
    RunReport report{.file = name, .title = std::string(scenario.title), .files = scenario.sources.names()};
    Runner(scenario, overrides, report, step).run(progress);
    return report;
  } catch (const LockWait& wait) {
    return refuse(
        Refusal("not modelled: waiting for a lock", {},
                fmt::format("another connection holds a lock on {} that this may have to wait for", wait.table())));
  } catch (const Refusal& refusal) {
    return refuse(refusal);
  }
}

RunReport run_file(const std::string& path, const Overrides& overrides, const Progress& progress) {
  const std::string name = path == "-" ? "stdin" : path;
  try {
    return run_scenario(name, Sources::read(path), overrides, progress);
  } catch (const Refusal& refusal) {
    return refused(name, {name}, refusal);
  }
}

}  // namespace replsim
