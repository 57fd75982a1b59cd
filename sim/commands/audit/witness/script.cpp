#include "sim/commands/audit/witness/script.hpp"

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t title_width = 110;
constexpr std::size_t note_width = 400;

/// The lines of one connection.
class Speaker {
 public:
  Speaker(std::string& text, std::string_view prompt) : text_(text), prompt_(prompt) {}

  void say(std::string_view sql) {
    const std::string_view last_line = sql.substr(sql.rfind('\n') + 1);
    const bool may_end_in_comment =
        last_line.find("--") != std::string_view::npos || last_line.find('#') != std::string_view::npos;
    if (!sql.empty()) text_ += fmt::format("{}> {}{};\n", prompt_, sql, may_end_in_comment ? "\n" : "");
  }
  void say_compound(std::string_view sql) {
    text_ += fmt::format("DELIMITER ;;\n{}> {}\n;;\nDELIMITER ;\n", prompt_, sql);
  }
  void use(const std::string& database) {
    if (std::exchange(database_, database) != database) say("USE " + quote_identifier(database));
  }

 private:
  std::string& text_;
  std::string_view prompt_;
  std::string database_ = "test";
};

/// `rows` have the columns of `theirs`, of which a replica's table may have more or fewer.
std::string insert_text(const TableSchema& table, const TableSchema& theirs, std::vector<Row> rows, bool reversed) {
  if (reversed) std::ranges::reverse(rows);
  std::vector<std::size_t> columns;
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    const std::optional<std::size_t> position = theirs.find_column(column.name);
    if (!position || column.generated) continue;
    columns.push_back(*position);
    names.push_back(quote_identifier(column.name));
  }
  std::vector<std::string> lines;
  for (const Row& row : rows) {
    std::vector<std::string> values(columns.size());
    std::ranges::transform(columns, values.begin(), [&row](std::size_t column) { return row[column].to_literal(); });
    lines.push_back(fmt::format("({})", join(values, ", ")));
  }
  return fmt::format("INSERT INTO {} ({}) VALUES\n  {}", quote_identifier(table.name.name), join(names, ", "),
                     join(lines, ",\n  "));
}

void load(Speaker& loader, const Trial& trial, const Extract& extract, const Staging& staging, bool reversed) {
  const std::vector<DefiningStatement> programs = program_definitions(extract);
  std::set<std::string> databases{trial.database};
  for (const auto& entry : extract.tables) databases.insert(entry.first.database);
  for (const DefiningStatement& program : programs) databases.insert(program.database);
  databases.erase("test");
  for (const std::string& database : databases) loader.say("CREATE DATABASE " + quote_identifier(database));
  loader.say(loading_settings(extract));
  for (const auto& [name, table] : extract.tables) {
    loader.use(name.database);
    loader.say(create_table_text(*table.schema, false, trial.setup.policy()));
    const auto rows = staging.rows.find(name);
    if (rows != staging.rows.end() && !rows->second.empty())
      loader.say(
          insert_text(*table.schema, *trial.occurrence.extract.find_table(name)->schema, rows->second, reversed));
  }
  for (const DefiningStatement& program : programs) {
    loader.use(program.database);
    program.is_compound ? loader.say_compound(program.sql) : loader.say(program.sql);
  }
  if (staging.risk.kind != NondeterminismRisk::Kind::logged_late ||
      !trial.occurrence.circumstances.follows_transactional_write())
    return;
  loader.use(trial.database);
  loader.say(create_earlier_work);
}

std::string preparation_of(const Trial& trial, const Staging& staging) {
  const Occurrence& occurrence = trial.occurrence;
  const Perturbation& perturbation = staging.perturbation;
  std::string text =
      fmt::format(".title {}\n.note Why: {}.\n.note It rests on: {}.\n", one_line(trial.runnable.sql, title_width),
                  one_line(staging.risk.why, note_width), one_line(perturbation.rests_on, note_width));
  text += directives_of(trial.setup.overrides()) + ".server source\n.server replica\n.replicate source -> replica\n\n";
  Speaker source(text, "source/setup");
  Speaker replica(text, "replica/setup");
  const bool loads_each = perturbation.loads_in_reverse || occurrence.on_replica;
  if (loads_each) source.say("SET sql_log_bin = 0");
  load(source, trial, occurrence.extract, staging, false);
  if (loads_each) source.say("SET sql_log_bin = 1");
  if (loads_each || !perturbation.on_replica.empty()) {
    text += '\n';
    replica.say("SET sql_log_bin = 0");
  }
  if (loads_each)
    load(replica, trial, occurrence.on_replica ? *occurrence.on_replica : occurrence.extract, staging,
         perturbation.loads_in_reverse);
  for (const std::string& change : perturbation.on_replica) replica.say(change);
  return text + '\n';
}

std::string action_of(const Trial& trial, const Staging& staging) {
  const Circumstances& circumstances = trial.occurrence.circumstances;
  const bool in_transaction = staging.risk.kind == NondeterminismRisk::Kind::logged_late;
  std::string text = staging.perturbation.before;
  Speaker client(text, "source");
  client.use(trial.database);
  client.say(circumstances.settings->statement());
  if (staging.fixes_time) client.say(fmt::format("SET timestamp = {}", World::start_time / one_second));
  client.say(trial.runnable.variables);
  if (in_transaction) client.say("BEGIN");
  if (in_transaction && circumstances.follows_transactional_write()) client.say(do_earlier_work);
  client.say(trial.runnable.sql);
  text += staging.perturbation.after;
  if (in_transaction) client.say("COMMIT");
  return text;
}

}  // namespace

bool is_witness_script(std::string_view head) {
  const std::vector<std::string_view> lines = split(head, '\n');
  return lines.size() > 2 && lines[0].starts_with(".title ") && lines[1].starts_with(".note Why: ") &&
         lines[2].starts_with(".note It rests on: ");
}

Script write_script(const Trial& trial, const Staging& staging) {
  return {preparation_of(trial, staging), action_of(trial, staging)};
}

}  // namespace replsim::audit
