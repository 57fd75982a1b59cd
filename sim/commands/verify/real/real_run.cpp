#include "sim/commands/verify/real/real_run.hpp"

#include <fstream>

#include "model/base/text.hpp"
#include "sim/commands/verify/real/clients.hpp"
#include "sim/commands/verify/real/observation.hpp"
#include "sim/runner/real_replay.hpp"
#include "sim/runner/replay_flags.hpp"
#include "sim/runner/run_state.hpp"

namespace replsim::real {
namespace {

/// Events circle without end, so nothing that follows could be compared.
struct Looping {};

constexpr Microseconds longest_advance = 60 * one_second;

void check_actable(const Scenario& scenario) {
  for (const Step& step : scenario.steps) {
    const auto* power = directive_of<Power>(step);
    const auto* advance = directive_of<Advance>(step);
    const bool is_actable = !step.directive || (power != nullptr && power->kind != Power::Kind::power_loss) ||
                            (advance != nullptr && advance->duration <= longest_advance) ||
                            directive_of<Replicate>(step) != nullptr || directive_of<Mark>(step) != nullptr ||
                            directive_of<Disconnect>(step) != nullptr || directive_of<ReplayLog>(step) != nullptr ||
                            directive_of<Checkpoint>(step) != nullptr || directive_of<Expectation>(step) != nullptr;
    if (!is_actable) throw Refusal(fmt::format("real servers cannot act out {}", step.text), step.text);
    if (power != nullptr && std::ranges::any_of(power->options, &Option::is_profile))
      throw Refusal("verify does not upgrade a server", step.text);
  }
}

/// Real servers cannot go back. So each .rewind starts them afresh, on the steps that led to its checkpoint.
std::vector<std::vector<StepId>> paths_through(const Scenario& scenario) {
  std::vector<std::vector<StepId>> paths(1);
  std::map<std::string, std::vector<StepId>> checkpoints;
  for (StepId id = 0; id < scenario.steps.size(); ++id) {
    const auto* checkpoint = directive_of<Checkpoint>(scenario.steps[id]);
    if (checkpoint == nullptr) {
      paths.back().push_back(id);
    } else if (checkpoint->rewinds) {
      paths.push_back(checkpoints[lower(checkpoint->name)]);
    } else {
      checkpoints[lower(checkpoint->name)] = paths.back();
    }
  }
  return paths;
}

/// The statement with each path replaced by one in the server's own folder, where a file that it reads is put first.
std::string with_own_files(const std::string& sql, const RealServer& server, const DataFiles& files) {
  const sql::Dialect& dialect = server.installation().dialect();
  const std::vector<sql::Token> tokens = sql::tokenize(sql, dialect);
  std::string done;
  const char* copied = sql.data();
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at].kind != sql::TokenKind::string || !is_one_of(tokens[at - 1].text, {"INFILE", "OUTFILE", "DUMPFILE"}))
      continue;
    const std::string path = sql::unquote(tokens[at], dialect);
    const std::filesystem::path own = server.files() / fmt::format("{:x}", std::hash<std::string>{}(path));
    if (same_word(tokens[at - 1].text, "INFILE") && !std::filesystem::exists(own))
      std::ofstream(own, std::ios::binary) << *files.read(path, {});
    done.append(copied, tokens[at].text.data()).append(quote_string(own.string()));
    copied = tokens[at].text.data() + tokens[at].text.size();
  }
  return done.append(copied, sql.data() + sql.size());
}

/// One path, in the order that docs/scenarios.md gives for the model.
class RealRun {
 public:
  RealRun(const Scenario& scenario, const Overrides& overrides, ServerPool& pool, std::map<StepId, Json>& outcomes)
      : scenario_(scenario), overrides_(overrides), outcomes_(outcomes) {
    std::vector<Configuration> configurations;
    for (ServerId id = 0; id < scenario.servers.size(); ++id)
      configurations.push_back(configuration_of(scenario, overrides, id));
    cluster_.servers = pool.take(configurations);
    data_files_ = configurations.front().data_files;
  }

  /// Gives the servers' final states.
  Json play(std::span<const StepId> path, Pace pace) {
    for (const StepId id : path) {
      step_ = id;
      const Step& step = scenario_.steps[id];
      if (directive_of<Expectation>(step) != nullptr) continue;
      if (step.directive) std::visit([this](const auto& directive) { perform(directive); }, *step.directive);
      if (!step.directive) clients_.submit(reference_to(scenario_.clients[step.client]), id);
      while (clients_.start_next()) come_to_rest();
      if (!step.directive && pace == Pace::unhurried)
        cluster_.servers[reference_to(scenario_.clients[step.client]).server]->await_purge();
    }
    while (clients_.close_one()) {
      come_to_rest();
      while (clients_.start_next()) come_to_rest();
    }
    return observe(cluster_);
  }

 private:
  ClientRef reference_to(const Client& client) const {
    return {scenario_.server_named(client.server), client.connection};
  }

  void come_to_rest() {
    clients_.await();
    if (!cluster_.settle()) throw Looping{};
    clients_.await();  // for a statement that an applier had held up
  }

  static Coordinates coordinates_on(RealServer& server) {
    if (!server.is_running()) return {server.uuid()};
    const LogEnd end = server.log_end();
    return {server.uuid(), end.file, end.offset,
            server.variable(server.installation().release().is_mariadb ? "gtid_binlog_pos" : "gtid_executed")};
  }

  std::string expand(std::string_view text) {
    return expand_references(scenario_, text, marks_,
                             {[this](ServerId id) { return coordinates_on(*cluster_.servers[id]); },
                              [this](ClientRef client) { return clients_.id_of(client); }});
  }

  std::string spell(StepId step, RealServer& server) {
    std::string sql =
        reworded(expand(scenario_.steps[step].text), server.installation().policy(), cluster_.source_options());
    sql = with_own_files(sql, server, *data_files_);
    // What it does to the mysql database, or to root, would outlast the scenario.
    if (const std::string words = lower(sql);
        words.find("mysql") != std::string::npos || words.find("root") != std::string::npos)
      std::ranges::for_each(cluster_.servers, [](const auto& one) { one->retire(); });
    if (constexpr std::string_view start = "xa start "; lower(sql).starts_with(start))
      std::ranges::for_each(cluster_.servers, [&](const auto& one) { one->note_xid(sql.substr(start.size())); });
    // Dump threads that have ended, and MariaDB's checkpoints, pin a file for a while.
    if (same_word(sql.substr(0, sql.find(' ')), "PURGE")) pause(std::chrono::milliseconds(1200));
    return sql;
  }

  void link(std::string_view source, RealServer& replica, const Replicate& how) {
    const bool is_mariadb = replica.installation().release().is_mariadb;
    const LogEnd end = cluster_.named(source).log_end();
    const bool has_gtids =
        is_mariadb ? cluster_.named(source).installation().release().is_mariadb : replica.variable("gtid_mode") == "ON";
    const std::string start = !has_gtids || how.by_file
                                  ? fmt::format("MASTER_LOG_FILE={}, MASTER_LOG_POS={}{}", quote_string(end.file),
                                                end.offset, is_mariadb ? ", MASTER_USE_GTID=no" : "")
                              : is_mariadb ? "MASTER_USE_GTID=slave_pos"
                                           : "MASTER_AUTO_POSITION=1";
    const std::string channel = how.channel.empty() ? "" : " FOR CHANNEL " + quote_string(lower(how.channel));
    // The model's replicas log in as root, so the account that real ones use takes root's plugin.
    RealServer& followed = cluster_.named(source);
    if (!followed.installation().release().is_mariadb &&
        followed.query("SELECT plugin FROM mysql.user WHERE user = 'root'").cell(0, 0) == "mysql_native_password" &&
        followed.variable("super_read_only") == "0")
      followed.query(
          fmt::format("ALTER USER {}@'127.0.0.1' IDENTIFIED WITH mysql_native_password BY ''", replication_user));
    const std::string change =
        fmt::format("CHANGE MASTER TO MASTER_HOST={}, {}{}", quote_string(source), start, channel);
    replica.query(reworded(change, replica.installation().policy(), cluster_.source_options()));
    replica.query("START SLAVE" + channel);
  }

  void perform(const Replicate& replicate) {
    for (std::size_t at = 1; at < replicate.chain.size(); ++at) {
      link(replicate.chain[at - 1], cluster_.named(replicate.chain[at]), replicate);
      come_to_rest();
    }
  }

  void perform(const Mark& mark) { marks_[lower(mark.name)] = coordinates_on(cluster_.named(mark.server)); }

  void perform(const Disconnect& disconnect) {
    clients_.close(reference_to(disconnect.client));
    come_to_rest();
  }

  void perform(const Advance& advance) {
    pause(std::chrono::ceil<std::chrono::milliseconds>(std::chrono::microseconds(advance.duration)));
    come_to_rest();
  }

  void perform(const Power& power) {
    const ServerId id = scenario_.server_named(power.server);
    RealServer& server = *cluster_.servers[id];
    if (power.kind == Power::Kind::crash) server.kill();
    clients_.close_all_on(id);
    come_to_rest();
    server.shut_down();
    pause(std::chrono::milliseconds(300));  // for its replicas to notice
    if (power.kind == Power::Kind::start || power.kind == Power::Kind::restart) {
      replace_options(changed_options_[id], power.options);
      server.start(configuration_of(scenario_, overrides_, id, changed_options_[id]));
      pause(std::chrono::milliseconds(1500));  // they try again once a second
    }
    come_to_rest();
  }

  std::vector<std::filesystem::path> logs_for(const ReplayLog& replay, std::span<const std::string> names) const {
    if (!scenario_.find_server(replay.source)) return replayed_files(scenario_, overrides_, replay.source, names);
    RealServer& source = cluster_.named(replay.source);
    std::vector<std::filesystem::path> files =
        names.empty() ? source.log_files() : std::vector<std::filesystem::path>{};
    for (const std::string& name : names) files.push_back(source.data() / std::filesystem::path(name).filename());
    return files;
  }

  std::vector<std::string> dump_command(const ReplayLog& replay) {
    const RealServer& reader = cluster_.named(scenario_.find_server(replay.source) ? replay.source : replay.target);
    const ReplayOptions options =
        parse_replay_flags(replay.flags, [this](std::string_view text) { return expand(text); });
    std::vector<std::string> command{reader.installation().program("mysqlbinlog"), "--no-defaults"};
    for (const std::string_view flag : replay.flags) {
      std::string word = expand(flag);
      std::erase_if(word, [](char c) { return c == '\'' || c == '"'; });  // as a shell would
      if (std::ranges::count(options.files, word) == 0) command.push_back(word);
    }
    std::ranges::copy(logs_for(replay, options.files), std::back_inserter(command));
    return command;
  }

  void perform(const ReplayLog& replay) {
    constexpr std::chrono::seconds timeout(60);
    RealServer& target = cluster_.named(replay.target);
    const TemporaryFolder folder;
    const std::filesystem::path dump = folder.path() / "dump";
    const std::filesystem::path errors = folder.path() / "errors";
    const std::vector<std::uint64_t> others = target.client_ids();
    const bool has_dumped = ChildProcess(dump_command(replay), {dump, "/dev/null"}).wait(timeout) == 0;
    ChildProcess client({target.installation().program("mysql"), "--no-defaults", "--user=root", "--protocol=socket",
                         "--socket=" + target.socket().string()},
                        {"/dev/null", errors, dump});
    if (!client.wait(timeout)) throw RealRunFailure("a .replay did not end");
    while (target.client_ids().size() > others.size()) pause(std::chrono::milliseconds(1));
    Json& outcome = outcomes_[step_] = blank_outcome(scenario_.steps[step_]);
    if (const std::string complaint = complaint_in(errors); complaint.starts_with("ERROR ")) {
      outcome.update({{"error", parse_integer(split(complaint, ' ')[1]).value_or(1)}, {"message", complaint}});
    } else if (!has_dumped) {
      outcome.update({{"error", 1}, {"message", "mysqlbinlog failed"}});
    }
    come_to_rest();
  }

  template <typename Other>
  void perform(const Other& /*directive*/) {
    broken("only directives that can be acted out are played on real servers");
  }

  const Scenario& scenario_;
  const Overrides& overrides_;
  std::map<StepId, Json>& outcomes_;
  Cluster cluster_{&scenario_};
  Clients clients_{cluster_, outcomes_, [this](StepId step, RealServer& server) { return spell(step, server); }};
  std::map<std::string, Coordinates> marks_;
  std::map<ServerId, std::vector<Option>> changed_options_;
  std::shared_ptr<const DataFiles> data_files_;
  StepId step_ = 0;
};

}  // namespace

Json act_out(const Scenario& scenario, const Overrides& overrides, ServerPool& pool, Pace pace) {
  check_actable(scenario);
  std::map<StepId, Json> outcomes;
  Json servers;
  for (const std::vector<StepId>& path : paths_through(scenario)) {
    try {
      servers = RealRun(scenario, overrides, pool, outcomes).play(path, pace);
    } catch (const Looping&) {
      pool.discard_all();
      return {{"loop", true}};
    } catch (const RealRunFailure&) {
      pool.discard_all();
      throw;
    }
  }
  Json steps = Json::array();
  for (auto& entry : outcomes) steps.push_back(std::move(entry.second));
  // Through text, so that bytes that are not UTF-8 are replaced as they are in the model's result.
  return Json::parse(dump({{"loop", false}, {"steps", steps}, {"servers", servers}}));
}

}  // namespace replsim::real
