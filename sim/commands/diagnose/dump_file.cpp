#include "sim/commands/diagnose/dump_file.hpp"

#include <algorithm>

#include "reports/text_layout.hpp"
#include "sim/formats/binlog_reader.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/runner/serial_runner.hpp"

namespace replsim::incident {
namespace {

constexpr ClientRef loader{0, "dump"};

/// What follows the label, on the first line that has it and opens with one of those.
std::optional<std::string_view> after_label(std::string_view text, std::string_view label,
                                            std::initializer_list<std::string_view> openings) {
  for (std::size_t at = 0; (at = text.find(label, at)) != std::string_view::npos; ++at) {
    const std::string_view line = text.substr(at == 0 ? 0 : text.rfind('\n', at) + 1);
    if (std::ranges::any_of(openings, [line](std::string_view opening) { return line.starts_with(opening); }))
      return text.substr(at + label.size());
  }
  return std::nullopt;
}

std::string_view first_quoted(std::string_view text) {
  text.remove_prefix(std::min(text.find('\''), text.size() - 1) + 1);
  return text.substr(0, text.find('\''));
}

std::optional<LogCoordinates> position_in(std::string_view text) {
  const std::optional<std::string_view> file = after_label(text, "_LOG_FILE=", {"-- CHANGE ", "CHANGE "});
  const std::optional<std::string_view> offset = after_label(text, "_LOG_POS=", {"-- CHANGE ", "CHANGE "});
  const std::optional<std::int64_t> number =
      offset ? parse_integer(offset->substr(0, offset->find_first_not_of("0123456789"))) : std::nullopt;
  if (!file || file->empty() || !number) return std::nullopt;
  return LogCoordinates{std::string(first_quoted(*file)), static_cast<std::uint64_t>(*number)};
}

std::optional<GtidSet> gtids_in(std::string_view text) {
  constexpr std::string_view plus = "/*!80000 '+'*/";
  std::optional<std::string_view> rest = after_label(text, "GTID_PURGED=", {"SET ", "/* SET "});
  if (rest && rest->starts_with(plus)) rest->remove_prefix(plus.size());
  if (!rest || rest->empty()) return std::nullopt;
  const std::string_view set = first_quoted(*rest);
  return GtidSet::parse(set.substr(set.starts_with('+') ? 1 : 0));
}

std::optional<DomainPosition> domains_in(std::string_view text) {
  const std::optional<std::string_view> rest = after_label(text, "gtid_slave_pos=", {"-- SET GLOBAL ", "SET GLOBAL "});
  try {
    return rest && !rest->empty() ? std::optional(DomainPosition::parse(first_quoted(*rest))) : std::nullopt;
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

bool inserts_rows(const Step& step) {
  return starts_with_word(step.text, "INSERT") || starts_with_word(step.text, "REPLACE");
}

/// It sets up a replica, which the logs already account for.
bool concerns_replication(const Step& step) {
  return starts_with_word(step.text, "CHANGE") || starts_with_word(step.text, "STOP") ||
         starts_with_word(step.text, "START") || step.text.starts_with("SET @@GLOBAL.GTID_PURGED") ||
         step.text.starts_with("SET GLOBAL gtid_slave_pos");
}

std::string why_no_rows_in(const DumpFile& dump, std::string_view text) {
  if (std::ranges::none_of(dump.script.steps, inserts_rows)) return "has no rows";
  if (text.find("-- Server version") != std::string_view::npos &&
      text.rfind("\n-- Dump completed") == std::string_view::npos)
    return "lacks the line with which a dump ends, and so may be cut short";
  if (after_label(text, "this replica)", {"-- Position"}) || after_label(text, "this slave)", {"-- Position"}))
    return "is a dump of a replica";
  return dump.position || dump.has_gtids() ? "" : "has no log position, which mysqldump --source-data would give it";
}

/// A dump of some databases has no accounts, though the servers did.
std::set<sql::AccountName> missing_definers(const Store& store) {
  std::set<sql::AccountName> definers;
  for (const auto& entry : store.tables()) {
    for (const Trigger& trigger : entry.second.schema().triggers) definers.insert(trigger.routine->definer);
  }
  for (const auto& [name, database] : store.catalog().databases) {
    for (const auto& view : database.views) definers.insert(view.second->definer);
    for (const auto* routines : {&database.procedures, &database.functions}) {
      for (const auto& routine : *routines) definers.insert(routine.second->definer);
    }
  }
  std::erase_if(definers, [&store](const sql::AccountName& name) { return store.catalog().accounts.contains(name); });
  return definers;
}

/// Why it failed, or nothing.
std::string run_for_dump(SerialRunner& runner, std::string sql) {
  try {
    const Condition error = runner.run({loader, runner.parse(loader, std::move(sql))}).value_or(Outcome{}).error;
    return error.code == ErrorCode::none ? "" : fmt::format("error {}: {}", error.number(), error.message);
  } catch (const Refusal& refusal) {
    return refusal.what();
  } catch (const SqlError& error) {
    return error.what();
  }
}

}  // namespace

DumpFile DumpFile::read(const std::string& path, bool is_schema) {
  std::string given = read_text(path);
  if (is_binary_log(given)) throw PlacedRefusal(Diagnostic{{path}, "this is a binary log, and not a dump"});
  DumpFile dump{path, scenario_from(path, std::move(given))};
  const std::string_view text = *dump.script.sources.text(0);
  const std::string_view database = after_label(text, "Database: ", {"-- Host: "}).value_or("");
  dump.database = trim(database.substr(0, database.find('\n')));
  dump.position = position_in(text);
  dump.gtids = gtids_in(text);
  dump.domains = domains_in(text);
  dump.why_no_rows = is_schema ? "gives only the schema" : why_no_rows_in(dump, text);
  return dump;
}

bool DumpFile::contains(const Group& group) const {
  if (const Gtid* gtid = group.gtid()) return gtids && gtids->contains(*gtid);
  const DomainGtid* gtid = group.domain_gtid();
  const DomainGtid* last = gtid != nullptr && domains ? domains->find(gtid->domain) : nullptr;
  return last != nullptr && gtid->sequence <= last->sequence;
}

Store DumpFile::load(Configuration configuration, bool with_rows, std::vector<std::string>& doubts) const {
  constexpr std::size_t most_failures = 3;
  configuration.set("log_bin", "OFF");
  World empty;
  empty.add_server("dump", configuration);
  SerialRunner runner(std::move(empty));
  if (!database.empty() &&
      std::ranges::none_of(script.steps, [](const Step& step) { return starts_with_word(step.text, "USE"); })) {
    run_for_dump(runner, "CREATE DATABASE IF NOT EXISTS " + quote_identifier(database));
    run_for_dump(runner, "USE " + quote_identifier(database));
  }
  std::size_t failures = 0;
  for (const Step& step : script.steps) {
    if (step.directive || concerns_replication(step) || (!with_rows && inserts_rows(step))) continue;
    const std::string failure = run_for_dump(runner, std::string(step.text));
    if (!failure.empty() && ++failures <= most_failures)
      doubts.push_back(fmt::format("line {} of {} could not be loaded ({})", step.line, script.sources.name(step.file),
                                   one_line(failure, 200)));
  }
  run_for_dump(runner, "COMMIT");
  run_for_dump(runner, "UNLOCK TABLES");
  for (const sql::AccountName& definer : missing_definers(runner.world().server(0).instance.store)) {
    run_for_dump(runner, "CREATE USER " + definer.quoted());
    run_for_dump(runner, "GRANT ALL ON *.* TO " + definer.quoted());
  }
  return runner.world().server(0).instance.store;
}

}  // namespace replsim::incident
