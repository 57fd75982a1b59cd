#pragma once

#include "model/exec/settings.hpp"
#include "sim/commands/audit/proof/functional_dependencies.hpp"
#include "sim/commands/audit/proof/nondeterminism.hpp"

namespace replsim::audit {

/// How often something is worked out, and in what order.
enum class Repetition : std::uint8_t { once, in_fixed_order, in_open_order };

/// What a value is for. One that is only compared may be spelt either way.
enum class Purpose : std::uint8_t { compared, stored };

/// How a statement in a trigger or function changes a table. Two changes of the same kind commute, except `other`.
/// `counts` adds to a counter. If the column is UNSIGNED or the table has a CHECK, a mix of increments and decrements
/// could fail in one order only, so those are `counts_up` and `counts_down`.
enum class Effect : std::uint8_t { inserts, erases, counts, counts_up, counts_down, other };

/// What is shared by a statement and all the triggers and functions that it runs.
struct Inquiry {
  const Settings& settings;
  const Settings& globals;
  Argument argument;
  std::map<ObjectName, std::set<Effect>> effects;  // of the triggers and functions
  std::set<ObjectName> read_by_routines;
  std::set<ObjectName> written;  // by anything
  std::set<std::string> variables_read;
  std::set<std::string> variables_assigned;  // more than once, and in an open order
  std::string open_routine;                  // the first that runs for rows in an open order
  std::size_t id_generations = 0;            // 2 stands for any greater number
  bool routine_generates_ids = false;
  std::vector<const Routine*> running;
  std::size_t statements_followed = 0;
};

/// Goes through one statement, and raises a risk wherever it has no proof.
class Reasoner {
 public:
  /// `runs` is how the statement itself is repeated, as a trigger's are.
  Reasoner(const sql::Statement& statement, const Surroundings& surroundings, Inquiry& inquiry, Repetition runs)
      : statement_(statement), outline_(statement, surroundings), inquiry_(inquiry), runs_(runs) {}

  void check_statement();
  /// What can be told only when everything has been seen. For the outermost statement.
  void conclude();

 private:
  void risk(NondeterminismRisk::Kind kind, std::string why, std::optional<TextRewrite> text_rewrite = {});
  void ground(std::string text);
  bool is_in_routine() const { return !inquiry_.running.empty(); }

  // In expressions.cpp.
  void check(const Expr& expression, const QueryBlock& block, Repetition repetition, Purpose purpose);
  void check_call(const Expr& expression, const sql::Call& call, Repetition repetition);
  void check_draw(const Expr& expression, Repetition repetition);
  void check_window(const Expr& expression, const sql::WindowCall& call, const QueryBlock& block, Purpose purpose);
  void check_aggregate(const Expr& expression, const sql::Aggregate& aggregate, const QueryBlock& block,
                       Purpose purpose);
  void check_listing(const Expr& expression, const sql::Aggregate& aggregate, const FunctionalDependencies& in_group,
                     const Expressions& arguments, const Expressions& order);
  void check_setting(Variable variable, std::string_view name);
  void check_defaults(const JoinedTable& table, std::span<const ColumnId> given, Repetition repetition);

  // In queries.cpp.
  void check_subquery(const sql::Subquery& subquery, Purpose purpose);
  /// `repetition` is that of its select list. Without a purpose, only whether it gives a row matters.
  void check_query(const sql::Query& query, Repetition repetition, std::optional<Purpose> purpose);
  void check_output(const sql::Query& query, std::size_t column, Repetition repetition, Purpose purpose);
  void check_selection(const QueryBlock& block);
  void check_grouped(const Expr& expression, const QueryBlock& block, Purpose purpose);
  void check_order_of_distinct(const QueryBlock& block);
  void check_limit(const QueryBlock& block, bool is_tie_harmless);
  Repetition order_of(const QueryBlock& block) const;
  Repetition order_of(const sql::Query& query) const;
  /// What to add to its ORDER BY, so that no rows tie.
  std::optional<TextRewrite> total_order(const QueryBlock& block) const;

  // In changes.cpp.
  void check_update(const sql::Update& update);
  void check_joined_update(const sql::Update& update);
  void check_key_changes(const sql::Update& update, const JoinedTable& target);
  void check_delete(const sql::Delete& erase);
  Repetition check_rows();
  void check_definition(const sql::Definition& definition);
  void check_create_select(const sql::CreateTable& create);

  // In inserts.cpp.
  void check_insert(const sql::Insert& insert);
  void check_upsert_keys(const sql::Insert& insert, const std::vector<const Index*>& keys);
  void check_collisions(const sql::Insert& insert, const std::vector<const Index*>& keys);
  void check_generated_ids(const sql::Insert& insert, Repetition rows);
  std::vector<const Index*> colliding_keys(const sql::Insert& insert) const;
  const Expr* selected_for(const sql::Insert& insert, std::size_t column) const;

  // In routines.cpp.
  void note_write(const JoinedTable& target, EnumSet<RowOperation> operations, Effect effect, Repetition rows);
  void check_function(const sql::Call& call, Repetition repetition);
  void check_routine(const Routine& routine, const TableSchema* table, Repetition repetition);
  void note_reads();

  const sql::Statement& statement_;
  Outline outline_;
  Inquiry& inquiry_;
  Repetition runs_;
};

/// Of a table that is changed. Throws Refusal if it is a view.
const TableSchema& base_table(const JoinedTable& target);

}  // namespace replsim::audit
