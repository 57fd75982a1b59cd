// Triggers and stored functions, which a replica runs again for itself.

#include "model/base/text.hpp"
#include "sim/commands/audit/proof/reasoner.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

constexpr std::size_t most_statements = 10'000;

bool has_loop(const sql::Program& program) {
  using Kind = sql::Instruction::Kind;
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const sql::Instruction& instruction = program.code[at];
    if ((instruction.kind == Kind::jump || instruction.kind == Kind::jump_unless) && instruction.target <= at)
      return true;
  }
  return !program.handlers.empty();
}

bool catches_errors(const sql::Program& program) {
  return std::ranges::any_of(program.handlers, [](const sql::Handler& handler) {
    return std::ranges::any_of(handler.conditions, [](const sql::HandledCondition& condition) {
      return condition.kind != sql::HandledCondition::Kind::not_found;
    });
  });
}

/// The user variables that a SET or SELECT ... INTO assigns.
std::vector<std::string> variables_set_by(const sql::Statement& statement) {
  std::vector<std::string> names;
  const auto add = [&names](const Expr& target) {
    if (const auto* variable = target.as<sql::UserVariable>()) names.push_back('@' + variable->name);
  };
  if (const auto* set = statement.as<sql::Set>()) {
    for (const sql::SetVariable& assignment : set->assignments) add(assignment.target);
  }
  if (const auto* select = statement.as<sql::SelectStatement>()) std::ranges::for_each(select->into, add);
  return names;
}

}  // namespace

void Reasoner::note_reads() {
  std::set<const Expr*> assigned;
  outline_.any_part([&](const Expr& part) {
    if (const sql::Call* assignment = call_to(part, {":="})) assigned.insert(&assignment->arguments.front());
    if (const auto* variable = part.as<sql::UserVariable>(); variable != nullptr && !assigned.contains(&part)) {
      inquiry_.variables_read.insert('@' + variable->name);
      ground(fmt::format("the log carries the value of @{}", variable->name));
    }
    if (call_to(part, {"last_insert_id"}) != nullptr && parts_of(part).empty())
      inquiry_.variables_read.insert("LAST_INSERT_ID()");
    return false;
  });
  if (!is_in_routine()) return;
  for (const QueryBlock& block : outline_.blocks()) {
    for (const JoinedTable* table : block.tables) {
      const bool is_only_target = &block == &outline_.root() && block.tables.size() == 1;
      if (table->table && !is_only_target) inquiry_.read_by_routines.insert(table->table->name);
    }
  }
  for (std::string& name :
       runs_ == Repetition::in_open_order ? variables_set_by(statement_) : std::vector<std::string>{})
    inquiry_.variables_assigned.insert(std::move(name));
}

void Reasoner::note_write(const JoinedTable& target, EnumSet<RowOperation> operations, Effect effect, Repetition rows) {
  const TableSchema& table = *target.table;
  inquiry_.written.insert(table.name);
  if (is_in_routine()) inquiry_.effects[table.name].insert(table.triggers.empty() ? effect : Effect::other);
  for (const Trigger& trigger : table.triggers) {
    if (!operations.has(trigger.operation)) continue;
    check_routine(*trigger.routine, &table, std::max(rows, runs_));
    ground(fmt::format("the trigger {} does the same on every server", trigger.routine->name.name));
  }
}

void Reasoner::check_function(const sql::Call& call, Repetition repetition) {
  const Surroundings& around = outline_.surroundings();
  const Routine* function = around.extract.find_function(call.function, around.database);
  if (function == nullptr) return;
  check_routine(*function, nullptr, std::max(repetition, runs_));
  if (repetition == Repetition::in_open_order && around.extract.may_write(*function))
    risk(row_order, fmt::format("{}() changes rows, and the plan decides how often it is called", function->name.name));
}

void Reasoner::check_routine(const Routine& routine, const TableSchema* table, Repetition repetition) {
  if (std::ranges::count(inquiry_.running, &routine) > 0) return risk(other, "a routine calls itself");
  if (repetition == Repetition::in_open_order && inquiry_.open_routine.empty())
    inquiry_.open_routine = routine.name.name;
  if (has_loop(*routine.body)) repetition = std::max(repetition, Repetition::in_fixed_order);
  const Surroundings inside{outline_.surroundings().extract, routine.name.database, &routine, table};
  const std::vector<sql::Instruction>& code = routine.body->code;
  inquiry_.running.push_back(&routine);
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!code[at].statement) continue;
    if (++inquiry_.statements_followed > most_statements)
      past_limit("statements in the routines of one statement", most_statements);
    Reasoner inner(*code[at].statement, inside, inquiry_, repetition);
    inner.check_statement();
    const bool feeds_cursor = at + 1 < code.size() && code[at + 1].kind == sql::Instruction::Kind::open_cursor;
    if (feeds_cursor && inner.order_of(*query_of(*code[at].statement)) == Repetition::in_open_order)
      risk(row_order, "a cursor gives its rows in whatever order they are read");
    const auto* select = code[at].statement->as<sql::SelectStatement>();
    if (select != nullptr && !select->into.empty() && catches_errors(*routine.body) &&
        inner.order_of(*query_of(*code[at].statement)) == Repetition::in_open_order)
      risk(row_order, "a handler lets SELECT ... INTO keep the first of several rows that it reads");
  }
  inquiry_.running.pop_back();
}

void Reasoner::conclude() {
  const bool can_order = outline_.root().tables.size() == 1 && statement_.as<sql::Insert>() == nullptr;
  const std::optional<TextRewrite> text_rewrite = can_order ? total_order(outline_.root()) : std::nullopt;
  for (const std::string& name : inquiry_.variables_assigned) {
    if (inquiry_.variables_read.contains(name))
      risk(row_order, fmt::format("{} carries a value from row to row, in whatever order they are read", name),
           text_rewrite);
  }
  const bool changes_commute = std::ranges::all_of(inquiry_.effects, [](const auto& entry) {
    return entry.second.size() == 1 && !entry.second.contains(Effect::other);
  });
  const bool reads_own_work = std::ranges::any_of(
      inquiry_.read_by_routines, [this](const ObjectName& table) { return inquiry_.written.contains(table); });
  if (!inquiry_.open_routine.empty() && (!changes_commute || reads_own_work))
    risk(row_order, fmt::format("{} runs for each row, in whatever order they are read", inquiry_.open_routine),
         text_rewrite);
  if (inquiry_.routine_generates_ids && inquiry_.id_generations > 1) {
    risk(counter_gap,
         "a trigger or function generates AUTO_INCREMENT ids, only one id is logged, and a replica's "
         "counters need not be the source's");
  }
}

}  // namespace replsim::audit
