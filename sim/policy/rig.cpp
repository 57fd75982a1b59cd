#include "sim/policy/rig.hpp"

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "reports/events.hpp"
#include "sim/play/runner.hpp"

namespace replsim {
namespace {

constexpr ServerId source = 0;
constexpr ServerId replica = 1;

void add_word(std::string& text, std::string_view word) { text.append(text.empty() ? "" : ", ").append(word); }

std::vector<const Value*> sorted_rows(const Server& server, std::string_view name) {
  std::vector<const Value*> rows;
  const Store& store = server.instance.store;
  const TableId* id = store.catalog().find(&Database::tables, "test", std::string(name));
  if (id == nullptr) return rows;
  store.table(*id).for_each([&rows](const Key&, const Record& record) {
    if (record.newest.row) rows.push_back(record.newest.row.data());
  });
  std::ranges::sort(rows, {}, [](const Value* row) { return row[0].as_integer(); });
  return rows;
}

bool is_same_row(const Value* a, const Value* b) { return a[0].is_identical(b[0]) && a[1].is_identical(b[1]); }

/// As in "n has 0+1 2": the rows' ids, and how often U has reached each.
void add_rows(std::string& text, std::string_view table, std::span<const Value* const> rows) {
  if (rows.empty()) return;
  add_word(text, table);
  text += " has";
  for (const Value* row : rows) {
    text.append(" ").append(row[0].to_string());
    if (row[1].as_integer() != 0) text.append("+").append(row[1].to_string());
  }
}

std::string fault_name(const Finding& finding) {
  if (finding.kind == FindingKind::replication_stopped)
    return fmt::format("{} stops with {}", finding.servers.back(), finding.error);
  if (finding.kind == FindingKind::divergence)
    return fmt::format("{} diverges on {}", finding.table, finding.servers.back());
  return fmt::format("{} {}", name_of(finding.kind),
                     finding.table.empty() ? join(finding.servers, " ") : finding.table);
}

std::string summary_of_rows(std::vector<std::string> rows) {
  constexpr std::size_t longest = 60;
  std::ranges::sort(rows);
  const std::string all = join(rows, " ");
  return all.size() <= longest ? all
                               : fmt::format("{} with checksum {:08x}", count_of(rows.size(), "row"),
                                             std::hash<std::string>{}(all)&0xFFFFFFFFU);
}

std::string text_of(std::span<const Value> row) {
  std::vector<std::string> cells(row.size());
  std::ranges::transform(row, cells.begin(), &Value::to_literal);
  return '(' + join(cells, ",") + ')';
}

void add_tables(std::string& text, const Server& server) {
  for (const auto& entry : server.instance.store.tables()) {
    std::vector<std::string> rows;
    entry.second.for_each([&rows](const Key&, const Record& record) {
      if (record.newest.row) rows.push_back(text_of(record.newest.row));
    });
    if (!rows.empty())
      add_word(text,
               fmt::format("{} has {}", entry.second.schema().name.qualified(), summary_of_rows(std::move(rows))));
  }
}

/// Releases rewrite the text of what they log, so a statement counts by its verb.
void add_log(std::string& text, const Server& server) {
  const AppendLog<GroupPtr>& groups = server.binlog.groups;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    std::vector<std::string> names = event_names(*groups[at]);
    for (std::string& name : names) {
      if (name.starts_with("Query: ")) name = upper(name.substr(7, name.find_first_of(" \t\n(", 7) - 7));
    }
    add_word(text, join(names, " | "));
  }
}

void add_step(Behaviour& behaviour, const StepReport& step) {
  if (!step.details) return;
  const StepReport::Details& details = *step.details;
  if (details.error.code != ErrorCode::none)
    add_word(behaviour.results, fmt::format("line {} fails with {}", step.line, details.error.number()));
  std::set<int> numbers;
  for (const Condition& warning : details.warnings) numbers.insert(warning.number());
  for (const int number : numbers) add_word(behaviour.warnings, fmt::format("line {} warns {}", step.line, number));
  if (!details.rows) return;
  std::vector<std::string> rows;
  for (const Row& row : details.rows->rows) rows.push_back(text_of(row));
  add_word(behaviour.results, fmt::format("line {} gives {}", step.line, summary_of_rows(std::move(rows))));
}

void add_error_log(std::string& text, const Server& server) {
  std::size_t warnings = 0;
  const AppendLog<ErrorLogLine>& log = server.instance.error_log;
  for (std::size_t at = 0; at < log.size(); ++at) {
    if (log[at].level == ErrorLogLine::Level::warning && (at == 0 || log[at].step != log[at - 1].step)) ++warnings;
  }
  if (warnings > 0) add_word(text, count_of(warnings, "statement") + " in the error log");
}

}  // namespace

const sql::StatementPtr& MoveStatements::of(Move move, std::size_t position) {
  constexpr std::size_t forms = 16;
  const std::size_t slot = position * forms + static_cast<std::size_t>(move.letter) * 2 + (move.fails ? 1 : 0);
  if (slot >= parsed_.size()) parsed_.resize(slot + 1);
  if (!parsed_[slot]) parsed_[slot] = sql::parse(sql::Text::of(sql_of(move, position)), {});
  return parsed_[slot];
}

Rig::Rig(const Overrides& overrides) {
  RunReport report = run_scenario("set-up", shape_setup(), overrides);
  if (report.status() != ExitStatus::ok || report.error_count > 0)
    throw Refusal("the tables of the shapes cannot be set up under these options: " +
                  (report.errors.empty() ? report.verdict() : report.errors.front().text));
  world_ = std::move(report.world);
}

void Rig::play(Move move, std::size_t position, MoveStatements& statements) {
  const std::optional<Outcome> outcome =
      world_.execute({source, connection_of(move)}, statements.of(move, position), step_of_move(position));
  if (!outcome) not_modelled("a shape in which a statement waits");
  const auto note = [&](std::string& text, std::string_view verb, const Condition& condition) {
    add_word(text, to_string({&move, 1}).append(verb).append(std::to_string(condition.number())));
  };
  if (outcome->error.code != ErrorCode::none) note(errors_, " fails with ", outcome->error);
  for (std::size_t at = 0; at < outcome->warnings.size(); ++at) {
    if (at == 0 || outcome->warnings[at].code != outcome->warnings[at - 1].code)
      note(warnings_, " warns ", outcome->warnings[at]);
  }
  catch_up();
}

void Rig::catch_up() {
  for (const auto kind : {ReplicationAction::Kind::fetch, ReplicationAction::Kind::apply}) {
    for (const ReplicationAction action{kind, replica}; world_.is_enabled(action);) world_.perform(action);
  }
}

Behaviour Rig::behaviour(std::span<const Move> shape) const {
  // With autocommit off, a shape can leave a transaction for the end of the run to roll back.
  for (const auto& [name, connection] : world_.server(source).connections) {
    if (!connection.session.in_active_transaction()) continue;
    Rig closed = *this;
    closed.world_.disconnect({source, name}, step_of_move(shape.size()));
    closed.catch_up();
    return closed.behaviour(shape);
  }
  Behaviour behaviour{.log = notation_of(world_.server(source).binlog, shape, RowLetters::lower),
                      .warnings = warnings_,
                      .results = errors_};
  add_error_log(behaviour.warnings, world_.server(source));
  const Applier& applier = world_.server(replica).channels.front().applier;
  const std::optional<Incident>& stop = applier.stop;
  if (stop) behaviour.faults.push_back(fmt::format("replica stops with {}", stop->error.number()));
  for (const std::string_view table : shape_tables) {
    const std::vector<const Value*> rows = sorted_rows(world_.server(source), table);
    add_rows(behaviour.results, table, rows);
    const bool is_sent = world_.server(source).binlog.filter.passes("test") &&
                         (applier.filter.empty() || applier.filter.keeps({"test", std::string(table)}));
    if (!stop && is_sent && !std::ranges::equal(rows, sorted_rows(world_.server(replica), table), is_same_row))
      behaviour.faults.push_back(fmt::format("test.{} diverges on replica", table));
  }
  std::ranges::sort(behaviour.faults);
  return behaviour;
}

std::optional<Behaviour> behaviour_of(const RunReport& report) {
  if (report.refusal) return std::nullopt;
  Behaviour behaviour;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault) behaviour.faults.push_back(fault_name(finding));
    if (finding.kind == FindingKind::divergence && finding.difference)
      behaviour.rows_differing += finding.difference->total;
  }
  std::ranges::sort(behaviour.faults);
  for (const StepReport& step : report.steps) add_step(behaviour, step);
  const Server& first = report.world.server(source);
  add_error_log(behaviour.warnings, first);
  if (report.loops) return behaviour;
  add_log(behaviour.log, first);
  add_tables(behaviour.results, first);
  return behaviour;
}

}  // namespace replsim
