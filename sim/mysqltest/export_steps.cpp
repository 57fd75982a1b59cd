// Each step of a scenario, as commands of an exported test.
#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/mysqltest/scenario_export.hpp"
#include "sim/mysqltest/test_setup.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::mysqltest {
namespace {

std::string as_identifier(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return text;
}

std::string variable(std::string_view name) { return fmt::format("{}{}", TestText::variable_mark, name); }

}  // namespace

void ScenarioExport::administer(ServerId server, std::string_view statement) {
  text_.use(server_name(server));
  text_.statement(real_statement({statement}));
}

/// It is opened on first use, so that it has the server's settings of that moment.
std::string ScenarioExport::connection_for(const Client& client) {
  const auto known = std::ranges::find(open_, client, &std::pair<Client, std::string>::first);
  if (known != open_.end()) return known->second;
  std::string name = as_identifier(
      fmt::format("{}_{}", scenario_.servers[client.first].name, client.second == "default" ? "con" : client.second));
  const auto has_it = [&name](const auto& entry) { return entry.second == name; };
  while (std::ranges::any_of(open_, has_it) || name.starts_with("server_")) name.insert(0, "c");
  const bool has_test = run_.world().server(client.first).instance.store.catalog().find_database("test") != nullptr;
  text_.line(fmt::format("--connect ({},127.0.0.1,root,,{},$SERVER_MYPORT_{})", name, has_test ? "test" : "*NO-ONE*",
                         client.first + 1));
  text_.note_connection(name);
  text_.statement("SET NAMES utf8mb4");
  return open_.emplace_back(client, name).second;
}

/// The server drops its temporary tables and rolls back after the client has gone, so the test waits for that.
void ScenarioExport::close(const Client& client) {
  const std::string name = connection_for(client);
  const Connection* own = run_.world().find_connection({client.first, client.second});
  const bool leaves_work =
      own != nullptr && (!own->session.temporary_tables.empty() || own->session.in_active_transaction());
  if (leaves_work) {
    text_.use(name);
    text_.line("--let $closed_id= `SELECT CONNECTION_ID()`");
  }
  text_.line("--disconnect " + name);
  text_.note_connection({});
  text_.use(server_name(client.first));
  if (leaves_work) {
    text_.line("--let $wait_condition= SELECT COUNT(*) = 0 FROM information_schema.processlist WHERE id = $closed_id");
    text_.source("wait_condition");
  }
  open_.erase(std::ranges::find(open_, name, &std::pair<Client, std::string>::second));
}

/// Waits until the real replica is where the model's is.
void ScenarioExport::await(ServerId replica, const Channel& channel) {
  const Receiver& receiver = channel.receiver;
  const int applier_error = channel.applier.stop ? channel.applier.stop->error.number() : 0;
  const int receiver_error = receiver.running ? 0 : receiver.error.number();
  const Binlog& log = run_.world().server(channel.source).binlog;
  const bool is_level = channel.applier.running && !channel.applier.held && !receiver.held && receiver.dump_thread &&
                        channel.relay_log.empty();
  const std::string state = is_level ? fmt::format("{} {} {}", channel.source, log.groups.size(), log.end().file)
                                     : fmt::format("{} {}", applier_error, receiver_error);
  if (std::exchange(awaited_[replica], state) == state || (is_level && log.groups.size() == 0)) return;
  if (is_level) {
    text_.use(server_name(channel.source));
    text_.line("--sync_slave_with_master " + server_name(replica));
    return text_.note_connection(server_name(replica));
  }
  for (const auto& [thread, number] : {std::pair{"sql", applier_error}, std::pair{"io", receiver_error}}) {
    if (number == 0) continue;
    text_.use(server_name(replica));
    text_.let(fmt::format("slave_{}_errno", thread), std::to_string(number));
    text_.source(fmt::format("wait_for_slave_{}_error", thread));
  }
}

/// Each source comes before its replicas, except in a ring.
void ScenarioExport::catch_up() {
  const World& world = run_.world();
  if (report_.loops) throw Refusal("its events loop for ever, so no replica can be waited for");
  std::vector<std::pair<ServerId, ServerId>> by_depth;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (world.server(id).channels.size() > 1) throw Refusal("a server has several sources");
    ServerId depth = 0;
    for (ServerId above = id; !world.is_root(above) && depth < world.server_count(); ++depth)
      above = world.server(above).channels.front().source;
    if (depth > 0 && world.server(id).is_running) by_depth.emplace_back(depth, id);
  }
  std::ranges::sort(by_depth);
  for (const auto& entry : by_depth) await(entry.second, world.server(entry.second).channels.front());
}

std::string ScenarioExport::real_statement(const Step& step) {
  std::string sql(step.text);
  if (sql.find(TestText::variable_mark) != std::string::npos) throw Refusal("the statement has a control character");
  // Each reference passes through the rewording as a word.
  const auto as_word = [](std::string_view name) { return fmt::format("replsim_variable_{}", name); };
  for (const std::string& mark : marks_) {
    for (const char* part : {"file", "pos", "gtids"})
      boost::algorithm::ireplace_all(sql, fmt::format("${{{}.{}}}", mark, part),
                                     as_word(as_identifier(mark + '_' + part)));
  }
  const auto refuse = [](auto /*referent*/) -> Coordinates {
    throw Refusal("it has a ${...} that is not the file, position or GTIDs of a .mark");
  };
  expand_references(scenario_, sql, {},
                    {refuse, [&refuse](ClientRef client) { return refuse(client), std::optional<std::uint64_t>(); }});
  if (std::ranges::any_of(
          marks_, [&sql](const std::string& mark) { return lower(sql).find("${" + mark + '.') != std::string::npos; }))
    refuse(0);
  sql = reworded(sql, policy_, [&](std::string_view source) -> std::vector<std::string> {
    return {"HOST='127.0.0.1'", "PORT=" + as_word(fmt::format("SERVER_MYPORT_{}", scenario_.server_named(source) + 1)),
            "USER='root'", "CONNECT_RETRY=1"};
  });
  boost::algorithm::replace_all(sql, as_word(""), variable(""));
  const std::vector<sql::Lexeme> words = sql::scan_code(sql);
  const auto keyword = std::ranges::find_if(words, [](const sql::Lexeme& word) {
    return word.is_any({"infile", "outfile", "dumpfile"});
  });
  if (words.end() - keyword < 2) return sql;
  const std::string path(keyword[1].bare());
  const std::string real_path = "MYSQLTEST_VARDIR/tmp/" + as_identifier(path);
  if (const auto file = scenario_.files->find(path); file != scenario_.files->end() && files_.insert(path).second) {
    std::string mark = "EOF";
    while (file->second->find(mark) != std::string::npos) mark += '_';
    text_.line(fmt::format("--write_file ${0} {2}\n{1}{2}", real_path, *file->second, mark));
  } else if (keyword->is("infile") && !files_.contains(path)) {
    throw Refusal("it loads a file that is no .file");
  }
  files_.insert(path);
  return sql.replace(static_cast<std::size_t>(keyword[1].text.data() - sql.data()), keyword[1].text.size(),
                     '\'' + variable(real_path) + '\'');
}

void ScenarioExport::write_statement(StepId id, const StepwiseRun::Effects& effects) {
  const Step& step = scenario_.steps[id];
  const replsim::Client& named = scenario_.clients[step.client];
  const Client client{scenario_.server_named(named.server), named.connection};
  if (std::ranges::any_of(waiting_, [&client](const auto& entry) { return entry.second == client; }))
    throw Refusal("this statement is queued behind one that waits");
  if (!effects.before.server(client.first).is_running) throw Refusal("its server is not running");
  const std::string sql = real_statement(step);
  text_.use(connection_for(client));
  const auto answer = std::ranges::find(effects.answers, id, &StepwiseRun::Answer::step);
  if (answer != effects.answers.end()) text_.expect_error(answer->outcome.error.number());
  text_.statement(sql, effects.waits);
  if (!effects.waits) return;
  waiting_[id] = client;
  text_.line("--sleep 1");
}

void ScenarioExport::write_answers(const StepwiseRun::Effects& effects, StepId own) {
  for (const StepwiseRun::Answer& answer : effects.answers) {
    if (answer.step == own) continue;
    text_.use(connection_for(waiting_.extract(answer.step).mapped()));
    text_.expect_error(answer.outcome.error.number());
    text_.line("--reap");
  }
}

/// Replicas are waited for only before a step that could tell, which is any but another plain statement on one source.
void ScenarioExport::write_step(StepId id) {
  const Step& step = scenario_.steps[id];
  if (directive_of<Expectation>(step) != nullptr) return run_.pass(id);
  const std::optional<ServerId> server =
      step.directive ? std::nullopt : std::optional(scenario_.server_named(scenario_.clients[step.client].server));
  const auto is_verb = [&step](std::string_view verb) { return starts_with_word(step.text, verb); };
  if (!server || std::exchange(last_server_, *server) != *server || !run_.world().is_root(*server) ||
      is_verb("purge") || is_verb("reset"))
    catch_up();
  for (const Aside& aside : scenario_.asides_before(id, id)) {
    if (!aside.note().empty()) text_.comment(aside.note());
  }
  if (step.directive) {
    std::visit(
        [&](const auto& directive) {
          if constexpr (requires { write(directive); }) {
            write(directive);
          } else {
            throw Refusal(fmt::format("mysqltest has nothing like {}", step.text.substr(0, step.text.find(' '))));
          }
        },
        *step.directive);
  }
  const StepwiseRun::Effects effects = run_.play(id);
  if (!step.directive) write_statement(id, effects);
  write_answers(effects, id);
}

void ScenarioExport::write(const Replicate& link) {
  if (!link.channel.empty()) throw Refusal("a server has a named channel");
  for (std::size_t at = 1; at < link.chain.size(); ++at) {
    const ServerId replica = scenario_.server_named(link.chain[at]);
    const bool by_set = run_.world().server(replica).instance.globals.gtid_mode() == GtidMode::on;
    const bool by_file = link.by_file || !(by_set || policy_.is_on(Rule::domain_gtids));
    if (by_file) write(Mark{"link", link.chain[at - 1]});
    const std::string place = by_file  ? "MASTER_LOG_FILE = '${link.file}', MASTER_LOG_POS = ${link.pos}"
                              : by_set ? "MASTER_AUTO_POSITION = 1"
                                       : "MASTER_USE_GTID = slave_pos";
    text_.use(server_name(replica));
    text_.statement(
        real_statement({fmt::format("CHANGE MASTER TO MASTER_HOST = '{}', {}", link.chain[at - 1], place)}));
    text_.source("start_slave");
  }
}

void ScenarioExport::write(const Mark& mark) {
  const std::string name = as_identifier(lower(mark.name));
  const std::string status = in_own_words("SHOW MASTER STATUS", policy_);
  marks_.insert(lower(mark.name));
  text_.use(server_name(scenario_.server_named(mark.server)));
  text_.line(
      fmt::format("--let ${0}_file= query_get_value({1}, File, 1)\n--let ${0}_pos= query_get_value({1}, Position, 1)",
                  name, status));
  text_.line(fmt::format("--let ${}_gtids= `SELECT @@GLOBAL.{}`", name,
                         policy_.is_on(Rule::domain_gtids) ? "gtid_binlog_pos" : "gtid_executed"));
}

void ScenarioExport::write(const Disconnect& disconnect) {
  const Client client{scenario_.server_named(disconnect.client.server), disconnect.client.connection};
  if (std::ranges::any_of(waiting_, [&client](const auto& entry) { return entry.second == client; }))
    throw Refusal("the connection is waiting");
  close(client);
}

void ScenarioExport::write(const Power& power) {
  const ServerId server = scenario_.server_named(power.server);
  if (power.kind == Power::Kind::power_loss)
    throw Refusal("mysqltest cannot make a server lose what it has not synced");
  if (!waiting_.empty()) throw Refusal("a statement is waiting");
  if (std::ranges::any_of(power.options, &Option::is_profile)) throw Refusal("a server changes its release");
  choose_server(server);
  if (power.kind == Power::Kind::crash) {
    const std::string expect = fmt::format("$MYSQLTEST_VARDIR/tmp/mysqld.{}.expect", server + 1);
    text_.line(fmt::format("--append_file {}\nwait\nEOF\n--shutdown_server 0", expect));
    text_.source("wait_until_disconnected");
  } else if (power.kind != Power::Kind::start) {
    text_.source("rpl_stop_server");
  }
  for (const auto& [client, name] : open_) {
    if (client.first == server) text_.line("--disconnect " + name);
  }
  std::erase_if(open_, [server](const auto& entry) { return entry.first.first == server; });
  if (power.kind < Power::Kind::start) return;
  replace_options(start_options_[server], power.options);

  start_server(server, start_options_[server]);
}

/// A thread that is held becomes one that is stopped.
void ScenarioExport::write(const Pace& pace) {
  if (pace.kind == Pace::Kind::step || pace.worker != 0)
    throw Refusal("mysqltest cannot move one thread by one transaction");
  for (const ReplicationAction::Kind thread : pace.threads) {
    const std::string_view kind = thread == ReplicationAction::Kind::fetch ? "io" : "sql";
    const bool holds = pace.kind == Pace::Kind::hold;
    administer(scenario_.server_named(pace.server),
               fmt::format("{} SLAVE {}_THREAD", holds ? "STOP" : "START", upper(kind)));
  }
}

void ScenarioExport::write(const Advance& advance) {
  constexpr Microseconds longest = 60 * one_second;
  if (advance.duration > longest) throw Refusal("a test would have to sleep for more than a minute");
  text_.line(fmt::format("--sleep {}", static_cast<double>(advance.duration) / one_second));
}

}  // namespace replsim::mysqltest
