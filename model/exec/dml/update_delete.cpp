// UPDATE and DELETE, of one table or several.

#include "model/base/text.hpp"
#include "model/exec/dml/dml.hpp"
#include "model/exec/dml/returning.hpp"
#include "model/exec/dml/target.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/exec/query/impossible_where.hpp"
#include "model/exec/query/join_cursor.hpp"
#include "model/exec/query/planner.hpp"
#include "model/exec/query/select.hpp"
#include "model/exec/read_journal.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

struct EditedTable {
  std::size_t source = 0;
  Target target;
  std::vector<ColumnAssignment> assignments;  // none to delete
};

struct EditPlan {
  JoinPlan join;
  std::vector<EditedTable> tables;  // in the order of the join
  std::vector<SortKey> order;       // left to sort by
  std::uint64_t limit = ~std::uint64_t{0};
  bool ignore = false;
  bool deletes_all = false;
  bool collects_first = false;  // where changing rows in mid-scan would disturb the scan
  Returning returning;
};

class EditFrame : public CopyableFrame<EditFrame> {
 public:
  explicit EditFrame(EditPlan plan)
      : plan_(std::make_shared<const EditPlan>(std::move(plan))),
        at_{JoinCursor(plan_->join)},
        returning_(plan_->returning) {}

  FramePtr resume(Context& context) override {
    bool is_over = false;
    if (!started_ && !restartable(context, [&] { is_over = matches_nothing(context); })) return nullptr;
    started_ = true;
    if (is_over) return finish(context);
    if (plan_->collects_first && !collected_ && !restartable(context, [&] { collect(context); })) return nullptr;
    while (true) {
      if (!edit_ && !restartable(context, at_, [&] { start_next_edit(context); })) return nullptr;
      if (!edit_) return finish(context);
      if (FramePtr trigger = edit_->resume(context, plan_->tables[at_.table].target, plan_->ignore)) return trigger;
      if (context.is_blocked()) return nullptr;
      if (edit_->changed()) {
        ++affected_;
        returning_.add(context, edit_->row());
      } else if (!plan_->tables[at_.table].assignments.empty()) {
        ++unchanged_;
      }
      const TableSchema& table = plan_->tables[at_.table].target.schema();
      context.session.running.statement.matched_transactional |= table.is_transactional() && !table.temporary;
      edit_.reset();
    }
  }

  bool is_at_start() const override { return !edit_ && !collected_ && at_.next == 0; }

 private:
  struct Place {
    JoinCursor cursor;
    std::size_t table = 0;
    std::size_t next = 0;
  };
  bool matches_nothing(Context& context) const {
    const bool nothing =
        plan_->join.sources.size() == 1 && (plan_->limit == 0 || is_impossible_where(plan_->join, context));
    if (!context.session.in_substatement()) context.session.running.statement.matches_nothing = nothing;
    return nothing;
  }

  FramePtr finish(Context& context) const {
    // Unless it must log each row or be able to roll back, the engine empties the file, and leaves no holes to reuse.
    if (plan_->deletes_all && !context.log_status.logs_rows) {
      Table& table = context.store().table(plan_->tables.front().target.id());
      if (!table.schema().is_transactional()) table.truncate_file();
    }
    returning_.finish(context);
    context.session.running.result.affected = affected_;
    if (context.session.running.activations.empty()) context.session.running.result.unchanged = unchanged_;
    return nullptr;
  }
  void collect(Context& context) {
    std::vector<std::pair<Key, Tuple>> found;
    for (JoinCursor cursor(plan_->join);
         (!plan_->order.empty() || found.size() < plan_->limit) && cursor.next(plan_->join, context, nullptr);) {
      found.emplace_back(sort_key_of(plan_->order, {context, cursor.rows()}), cursor.tuple());
    }
    if (context.is_blocked()) return;
    std::ranges::stable_sort(found, {}, &std::pair<Key, Tuple>::first);
    std::vector<Tuple> tuples;
    for (std::size_t at = 0; at < found.size() && at < plan_->limit; ++at)
      tuples.push_back(std::move(found[at].second));
    collected_ = std::make_shared<const std::vector<Tuple>>(std::move(tuples));
  }

  /// Leaves `edit_` empty after the last.
  void start_next_edit(Context& context) {
    if (!collected_) {
      if (at_.next == plan_->limit || !at_.cursor.next(plan_->join, context, nullptr)) return;
      ++at_.next;
      return start_edit(context, at_.cursor.record_key(0), at_.cursor.row(0), {nullptr});
    }
    for (; at_.table < plan_->tables.size(); ++at_.table, at_.next = 0) {
      while (at_.next < collected_->size()) {
        if (start_collected_edit(context, (*collected_)[at_.next++])) return;
      }
    }
  }

  /// A join can give a row many times, and a cascade can take it away; it is changed once at most.
  bool start_collected_edit(Context& context, const Tuple& tuple) {
    const EditedTable& edited = plan_->tables[at_.table];
    const Key& record_key = tuple.record_keys[edited.source];
    if (!tuple.rows[edited.source] || done_.contains({at_.table, record_key})) return false;
    const Record* record = context.store().table(edited.target.id()).find(record_key);
    if (record == nullptr || !record->newest.row) {
      delete_again(context, edited, tuple);
      return false;
    }
    std::vector<const Value*> rows = tuple.pointers();
    // The first table of the join is changed while it is read, so the others see its new values.
    const std::size_t outermost = plan_->join.nesting.front();
    if (at_.table > 0 && context.server.policy.is_on(Rule::multi_update_sees_first_table) &&
        plan_->tables.front().source == outermost && !edited.assignments.empty() &&
        plan_->tables.front().target.id() != edited.target.id()) {
      const Record* first = context.store().table(plan_->tables.front().target.id()).find(tuple.record_keys[outermost]);
      if (first != nullptr && first->newest.row) rows[outermost] = first->newest.row.data();
    }
    start_edit(context, record_key, record->newest.row, std::move(rows));
    if (edit_) done_.emplace(at_.table, record_key);
    return true;
  }

  void delete_again(Context& context, const EditedTable& edited, const Tuple& tuple) {
    if (at_.table == 0 || !edited.assignments.empty() || plan_->tables.front().target.id() == edited.target.id() ||
        !context.server.policy.is_on(Rule::cascaded_rows_logged_again))
      return;
    // The parent goes as soon as its first child is read, so the join never reaches the others.
    const std::size_t parent = plan_->tables.front().source;
    if (at_.next > 1 && (*collected_)[at_.next - 2].record_keys[parent] == tuple.record_keys[parent]) return;
    context.log.changed_row(edited.target.shared_schema(), {tuple.rows[edited.source], {}, context.cause()}, {}, {});
    done_.emplace(at_.table, tuple.record_keys[edited.source]);
    ++affected_;
  }

  void start_edit(Context& context, const Key& record_key, Row row, std::vector<const Value*> rows) {
    const EditedTable& edited = plan_->tables[at_.table];
    std::vector<Value> values;
    if (!edited.assignments.empty()) {
      values.assign(row.begin(), row.end());
      rows[edited.source] = edited.source == plan_->join.nesting.front() ? values.data() : row.data();
      run_assignments(edited.target, edited.assignments, values, {context, rows});
    }
    if (!context.is_blocked()) edit_.emplace(record_key, std::move(row), std::move(values));
  }

  std::shared_ptr<const EditPlan> plan_;
  Place at_;
  Returning returning_;
  std::shared_ptr<const std::vector<Tuple>> collected_;
  bool started_ = false;
  std::set<std::pair<std::size_t, Key>> done_;
  std::optional<RowEdit> edit_;
  std::uint64_t affected_ = 0;
  std::uint64_t unchanged_ = 0;
};

/// By SET NEW.column, or by passing that to a procedure.
bool may_set(const sql::Statement& statement, const Column& column) {
  const auto is_column = [&column](const sql::Expr& expression) {
    const auto* named = expression.as<sql::TriggerColumn>();
    return named != nullptr && named->is_new && same_word(named->name, column.name);
  };
  if (const auto* set = statement.as<sql::Set>())
    return std::ranges::any_of(set->assignments, is_column, &sql::SetVariable::target);
  const auto* call = statement.as<sql::CallProcedure>();
  return call != nullptr && std::ranges::any_of(call->arguments, is_column);
}

bool trigger_may_set(const TableSchema& schema, const Column& column) {
  const auto sets = [&column](const sql::Instruction& one) { return one.statement && may_set(*one.statement, column); };
  return std::ranges::any_of(schema.triggers, [&sets](const Trigger& trigger) {
    return trigger.operation == RowOperation::update && std::ranges::any_of(trigger.routine->body->code, sets);
  });
}

class EditBinder {
 public:
  EditBinder(Context& context, const sql::RowSelection& rows, bool ignore)
      : context_(context), rows_(rows), binder_(context, read_lock_for_change(context)) {
    plan_.ignore = ignore;
    binder_.bind_targets(rows.tables, scope_);
  }

  void add_assignment(const sql::Assignment& assignment) {
    const Node read = binder_.bind_column(assignment.column, scope_);
    if (read.own_column() == nullptr)
      fail(ErrorCode::column_not_updatable, "Column '{}' is not updatable", assignment.column.name);
    const std::size_t column = read.own_column()->column;
    const bool is_default = assignment.value.as<sql::Default>() != nullptr;
    std::optional<Node> value =
        is_default ? std::nullopt : std::optional(binder_.bind_assigned(assignment.value, read.type, scope_));
    EditedTable& edited = edited_table(read.own_column()->source);
    if (edited.target.schema().columns[column].is_hidden())
      fail(ErrorCode::unknown_column, "Unknown column '{}'", assignment.column.name);
    if (!is_default) check_can_be_given(context_, edited.target.schema().columns[column]);
    edited.target.written.resize(edited.target.schema().columns.size());
    edited.target.written[column] = true;
    edited.assignments.push_back({column, std::move(value)});
  }

  void add_deletion(const ObjectName& name) {
    const auto relation = std::ranges::find_if(scope_.relations, [&name](const Relation& one) {
      return name.name.empty() ||
             (one.name.name == name.name && (name.database.empty() || one.name.database == name.database));
    });
    if (relation == scope_.relations.end())
      fail(ErrorCode::unknown_table_in, "Unknown table '{}' in MULTI DELETE", name.name);
    std::uint64_t sources = relation->schema ? std::uint64_t{1} << relation->source : 0;
    for (const NamedNode& column : relation->columns) sources |= column.node.sources;
    if (!std::has_single_bit(sources))
      fail(ErrorCode::view_delete_join, "Can not delete from join view '{}'", relation->name.qualified());
    edited_table(static_cast<std::size_t>(std::countr_zero(sources)));
  }

  void add_returning(std::span<const sql::SelectItem> items) { plan_.returning = {binder_, items, scope_}; }

  BoundChange finish(RowOperation operation) {
    const bool joins = block_.join.sources.size() > 1;
    if (joins && (rows_.limit || !rows_.order.empty()))
      fail(ErrorCode::wrong_usage, "Incorrect usage of a multi-table statement and ORDER BY or LIMIT");
    if (joins && !block_.view_checks.empty()) not_modelled("WITH CHECK OPTION in a statement on several tables");
    if (rows_.where) binder_.bind_condition(*rows_.where, scope_, block_.conditions);
    plan_.order = binder_.bind_order(rows_.order, scope_);
    if (rows_.limit) plan_.limit = binder_.bind_count(rows_.limit->count);
    plan_.deletes_all = operation == RowOperation::erase && !joins && block_.conditions.empty() && !rows_.limit &&
                        !block_.join.sources.front().partitioner && !plan_.tables.front().target.has_trigger(operation);
    BoundChange bound;
    for (EditedTable& edited : plan_.tables) {
      const Table& table = context_.store().table(edited.target.id());
      if (!context_.server.policy.is_on(Rule::subquery_may_read_target)) binder_.check_not_read_by_subquery(table);
      if (binder_.is_read_by_subquery(table)) plan_.collects_first = true;
      edited.target.view_checks = block_.view_checks;
      edited.target.partitions = block_.join.sources[edited.source].partitions;
      bound.written.push_back({edited.target.schema().name, {operation}});
      add_defaults_used(edited.target, edited.assignments, bound.defaults);
    }
    if (!joins) block_.join.sources.front().changed_by = operation;
    plan_.join = plan_join(block_, {plan_.order, rows_.limit != nullptr, context_.server.reads_backwards});
    std::ranges::sort(plan_.tables, {}, [this](const EditedTable& edited) {
      return std::ranges::find(plan_.join.nesting, edited.source);
    });
    if (context_.settings().is_on(Variable::sql_safe_updates)) check_is_safe_update(operation);
    if (plan_.join.sources.front().access.gives_order) plan_.order.clear();
    // An UPDATE with ORDER BY finds all its rows first, even if an index gives their order.
    const bool is_ordered = operation == RowOperation::update ? !rows_.order.empty() : !plan_.order.empty();
    plan_.collects_first |= joins || plan_.tables.front().target.schema().period || is_ordered || changes_scanned_key();
    bound.frame = std::make_unique<EditFrame>(std::move(plan_));
    return bound;
  }

 private:
  EditedTable& edited_table(std::size_t position) {
    const auto known = std::ranges::find(plan_.tables, position, &EditedTable::source);
    if (known != plan_.tables.end()) return *known;
    Source& source = block_.join.sources[position];
    if (!source.schema) fail(ErrorCode::not_updatable, "The target table of the statement is not updatable");
    source.lock = LockMode::exclusive;
    source.columns_read = ~std::uint64_t{0};
    const auto relation = std::ranges::find_if(
        scope_.relations, [position](const Relation& one) { return one.schema && one.source == position; });
    const bool has_alias = relation != scope_.relations.end() && relation->name.name != source.schema->name.name;
    const Table& table = open_while_binding(
        context_, {TableOpening::Purpose::change, source.schema->name, has_alias ? relation->name.name : ""});
    return plan_.tables.emplace_back(EditedTable{position, Target(context_, table)});
  }

  /// Whether a server has a key to use is the optimiser's to say, so only the plain cases are modelled.
  void check_is_safe_update(RowOperation operation) const {
    const Access& access = plan_.join.sources.front().access;
    if (plan_.join.sources.size() > 1 || !plan_.join.preconditions.empty() ||
        (operation == RowOperation::erase && rows_.limit && !rows_.where))
      not_modelled("this statement under sql_safe_updates");
    if (!rows_.limit && access.equal.empty() && !access.low && !access.high)
      fail(ErrorCode::unsafe_update,
           "You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column");
  }

  bool changes_scanned_key() const {
    const Target& target = plan_.tables.front().target;
    const TableSchema& schema = target.schema();
    const auto is_changed = [&](std::size_t index) {
      return std::ranges::any_of(schema.indexes[index].parts, [&](const IndexPart& part) {
        const Column& column = schema.columns[part.column];
        return target.written[part.column] || column.generated || column.on_update_now ||
               trigger_may_set(schema, column);
      });
    };
    const std::size_t scanned = plan_.join.sources.front().access.index;
    return !target.written.empty() &&
           ((schema.is_clustered() && is_changed(0)) || (scanned != Table::storage_order && is_changed(scanned)));
  }

  Context& context_;
  const sql::RowSelection& rows_;
  Binder binder_;
  Block block_;
  Scope scope_{block_};
  EditPlan plan_;
};

}  // namespace

BoundChange bind_change(Context& context, const sql::Update& update) {
  EditBinder binder(context, update.rows, update.ignore);
  for (const sql::Assignment& assignment : update.assignments) binder.add_assignment(assignment);
  return binder.finish(RowOperation::update);
}

BoundChange bind_change(Context& context, const sql::Delete& erase) {
  EditBinder binder(context, erase.rows, erase.ignore);
  if (erase.targets.empty()) binder.add_deletion({});
  for (const ObjectName& target : erase.targets) binder.add_deletion(target);
  binder.add_returning(erase.returning);
  return binder.finish(RowOperation::erase);
}

}  // namespace replsim
