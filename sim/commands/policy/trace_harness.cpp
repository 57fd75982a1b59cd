#include "sim/commands/policy/trace_harness.hpp"

#include "model/sql/parse.hpp"
#include "sim/check/divergence_point.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

constexpr ServerId source = 0;
constexpr ServerId replica = 1;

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

bool diverges(const World& world, std::string_view name) {
  const Server& from = world.server(source);
  const Server& to = world.server(replica);
  const ObjectName table{"test", std::string(name)};
  const std::optional<ObjectName> copy = name_on_replica(table, from, to.channels.front());
  const Table* original = from.instance.store.find_table(table);
  const Table* copied = copy ? to.instance.store.find_table(*copy) : nullptr;
  return original != nullptr && copied != nullptr && TablePair(from, *original, to, *copied).difference();
}

World with_pattern_tables(const Overrides& overrides) {
  RunReport report = run_scenario("set-up", pattern_setup(), overrides);
  if (report.status() != ExitStatus::ok || report.error_count > 0)
    throw Refusal("the tables for transaction patterns cannot be set up under these options: " +
                  (report.errors.empty() ? report.verdict() : report.errors.front().text()));
  return std::move(report.world);
}

/// As in "n has 0+1 2": the rows' ids, and how often U has reached each.
void add_rows(std::string& text, std::string_view table, std::span<const Value* const> rows) {
  if (rows.empty()) return;
  add_clause(text, table);
  text += " has";
  for (const Value* row : rows) {
    text.append(" ").append(row[0].to_string());
    if (row[1].as_integer() != 0) text.append("+").append(row[1].to_string());
  }
}

}  // namespace

const sql::StatementPtr& MoveStatements::of(Move move, std::size_t position) {
  constexpr std::size_t forms = 16;
  const std::size_t slot = position * forms + static_cast<std::size_t>(move.letter) * 2 + (move.fails ? 1 : 0);
  if (slot >= parsed_.size()) parsed_.resize(slot + 1);
  if (!parsed_[slot]) parsed_[slot] = sql::parse(sql::Text::of(sql_of(move, position)), {});
  return parsed_[slot];
}

TraceHarness::TraceHarness(const Overrides& overrides) : runner_(with_pattern_tables(overrides)) {}

void TraceHarness::play(Move move, std::size_t position, MoveStatements& statements) {
  const std::optional<Outcome> outcome =
      runner_.run({{source, connection_of(move)}, statements.of(move, position), step_of_move(position)});
  if (!outcome) not_modelled("a transaction pattern in which a statement waits");
  const auto note = [&](std::string& text, std::string_view verb, const Condition& condition) {
    add_clause(text, to_string({&move, 1}).append(verb).append(std::to_string(condition.number())));
  };
  if (outcome->error.code != ErrorCode::none) note(errors_, " fails with ", outcome->error);
  for (std::size_t at = 0; at < outcome->warnings.size(); ++at) {
    if (at == 0 || outcome->warnings[at].code != outcome->warnings[at - 1].code)
      note(warnings_, " warns ", outcome->warnings[at]);
  }
}

Behaviour TraceHarness::behaviour(std::span<const Move> pattern) const {
  const World& world = runner_.world();
  // With autocommit off, a pattern can leave a transaction for the end of the run to roll back.
  for (const auto& [name, connection] : world.server(source).connections) {
    if (!connection.session.in_active_transaction()) continue;
    TraceHarness closed = *this;
    closed.runner_.close({{source, name}, step_of_move(pattern.size())});
    return closed.behaviour(pattern);
  }
  Behaviour behaviour{.log = notation_of(world.server(source).binlog, pattern, RowLetters::lower),
                      .warnings = warnings_,
                      .results = errors_};
  add_error_log(behaviour.warnings, world.server(source));
  const Applier& applier = world.server(replica).channels.front().applier;
  const std::optional<UnappliedEvent>& stop = applier.stop;
  if (stop) behaviour.faults.push_back(fmt::format("replica stops with {}", stop->error.number()));
  for (const std::string_view table : pattern_tables) {
    add_rows(behaviour.results, table, sorted_rows(world.server(source), table));
    if (!stop && diverges(world, table)) behaviour.faults.push_back(fmt::format("test.{} diverges on replica", table));
  }
  std::ranges::sort(behaviour.faults);
  return behaviour;
}

}  // namespace replsim
