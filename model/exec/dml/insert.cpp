// Runs INSERT, REPLACE and LOAD DATA, one row at a time.

#include "model/exec/dml/auto_increment.hpp"
#include "model/exec/dml/insert_plan.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/query/join_cursor.hpp"
#include "model/exec/query/select.hpp"
#include "model/exec/read_journal.hpp"
#include "model/exec/transaction.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

class InsertFrame : public CopyableFrame<InsertFrame> {
 public:
  explicit InsertFrame(InsertPlan plan)
      : plan_(std::make_shared<const InsertPlan>(std::move(plan))),
        ids_(plan_->rows.size()),
        returning_(plan_->returning) {}

  FramePtr resume(Context& context) override {
    while (!context.is_blocked()) {
      FramePtr trigger;
      switch (phase_) {
        case Phase::start: start(context); break;
        case Phase::next_row:
          if (bool has_row = false; restartable(context, source_, [&] { has_row = fill_next_row(context); })) {
            if (!has_row) return finish(context);
            ++records_;
            phase_ = Phase::before_triggers;
          }
          break;
        case Phase::before_triggers:
          trigger = run_triggers(context, sql::TriggerTiming::before, Phase::complete);
          break;
        case Phase::complete:
        case Phase::store:
        case Phase::overwrite: store_or_skip(context); break;
        case Phase::edit_duplicate: trigger = edit_duplicate(context); break;
        case Phase::after_triggers: trigger = run_triggers(context, sql::TriggerTiming::after, Phase::next_row); break;
      }
      if (trigger) return trigger;
    }
    return nullptr;
  }

  bool recover(Context& context, const Condition& /*error*/) override {
    context.session.running.statement.replacement = {};
    publish_id(context);
    return false;
  }

 private:
  enum class Phase : std::uint8_t {
    start,
    next_row,
    before_triggers,
    complete,
    store,
    overwrite,
    edit_duplicate,
    after_triggers
  };

  /// Where the rows come from.
  struct RowSource {
    std::size_t taken = 0;
    std::optional<JoinCursor> cursor;  // for a query whose rows are written as they are read
    std::optional<Loader> loader;
    Row selected;
  };

  const Target& target() const { return plan_->target; }
  bool is_given(std::size_t column) const { return target().written.empty() || target().written[column]; }

  /// A BEFORE trigger may still supply what the statement leaves out.
  bool checks_defaults_late() const { return target().has_trigger(RowOperation::insert); }

  /// Its keys are checked only at its end, where nothing can be done about a duplicate.
  void fail_bulk_insert() const {
    if (plan_->ignore || plan_->on_duplicate != sql::OnDuplicate::fail)
      not_modelled("a duplicate that is ignored or overwritten in a bulk insert into an empty table", {},
                   "set unique_checks=1");
    fail(ErrorCode::error_during_commit, "Got error 1 during COMMIT: the bulk insert has a duplicate key");
  }

  void start(Context& context) {
    began_bulk_ = begin_bulk_insert(context, context.store().table(target().id()));
    for (std::size_t column = 0; column < target().schema().columns.size() && !checks_defaults_late(); ++column) {
      if (!is_given(column)) target().check_has_default(context, column);
    }
    if (plan_->load) source_.loader.emplace(context, *plan_->load);
    if (const SelectPlan* select = plan_->query && !plan_->reads_own_table ? streamable(*plan_->query) : nullptr) {
      source_.cursor.emplace(select->join);
    } else if (plan_->query) {
      std::vector<Row> rows;
      if (!restartable(context, [&] { rows = run_query(*plan_->query, context, nullptr); })) return;
      selected_ = std::make_shared<const std::vector<Row>>(std::move(rows));
    }
    phase_ = Phase::next_row;
  }

  bool take_row(Context& context) {
    if (source_.cursor) {
      const SelectPlan& select = std::get<SelectPlan>(plan_->query->body);
      source_.selected = source_.taken < select.limit ? next_streamed_row(select, *source_.cursor, context) : Row{};
    } else if (selected_) {
      source_.selected = source_.taken < selected_->size() ? (*selected_)[source_.taken] : Row{};
    }
    if (plan_->query && !source_.selected && !context.is_blocked()) context.session.found_rows = source_.taken;
    ++source_.taken;
    return plan_->query ? static_cast<bool>(source_.selected) : source_.taken <= plan_->rows.size();
  }

  /// A temporary table keeps only the digits of a quotient that it shows.
  Value selected_value(std::size_t column) const {
    const Value& value = source_.selected[column];
    return plan_->reads_own_table && value.kind() == Value::Kind::decimal
               ? Value::decimal(value.as_decimal().rounded(value.scale()))
               : value;
  }

  /// Returns false after the last.
  bool fill_next_row(Context& context) {
    if (!source_.loader && !take_row(context)) return false;
    const std::vector<Column>& columns = target().schema().columns;
    row_.assign(columns.size(), {});
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (columns[at].default_value) row_[at] = *columns[at].default_value;
    }
    if (source_.loader) {
      if (!source_.loader->fill(context, target(), row_)) return false;
    } else if (plan_->query) {
      for (std::size_t at = 0; at < plan_->columns.size(); ++at)
        target().put_given(context, row_, plan_->columns[at], selected_value(at));
    } else {
      const std::array<const Value*, 1> rows{row_.data()};
      run_assignments(target(), plan_->rows[source_.taken - 1], row_, {context, rows});
    }
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (!is_given(at) && columns[at].default_expression) target().put_default(context, row_, at);
    }
    const std::optional<std::size_t> counted = target().schema().auto_column();
    const bool shows_null =
        counted && is_given(*counted) && context.server.policy.is_on(Rule::trigger_sees_null_auto_value);
    auto_value_omitted_ = !shows_null && hide_missing_auto_value();
    return true;
  }

  /// A BEFORE trigger sees zero for a value that is yet to be generated.
  bool hide_missing_auto_value() {
    const std::optional<std::size_t> column = target().schema().auto_column();
    if (!column || !row_[*column].is_null()) return false;
    row_[*column] = zero_value(target().schema().columns[*column].type);
    return true;
  }

  FramePtr run_triggers(Context& context, sql::TriggerTiming timing, Phase then) {
    FramePtr trigger = triggers_.next(context, target(), timing, RowOperation::insert, {}, row_);
    if (!trigger) phase_ = then;
    return trigger;
  }

  void complete(Context& context) {
    if (!ids_.lock_counter(context, context.store().table(target().id()))) return;
    const std::vector<Column>& columns = target().schema().columns;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (is_given(at) || !row_[at].is_null() || columns[at].nullable || columns[at].generated) continue;
      if (checks_defaults_late()) target().check_has_default(context, at);
      row_[at] = zero_value(columns[at].type);
    }
    auto_value_omitted_ |= hide_missing_auto_value();
    target().generate(context, row_);
    target().check_nulls(context, row_);
    target().check_constraints(context, row_);
    if (const auto column = target().schema().auto_column(); auto_value_omitted_ && row_[*column].as_integer() == 0)
      row_[*column] = {};
    row_id_ = ids_.fill(context, context.store().table(target().id()), row_);
    phase_ = Phase::store;
  }

  void store_or_skip(Context& context) {
    try {
      if (phase_ == Phase::complete) complete(context);
      if (phase_ == Phase::store) store(context);
      if (phase_ == Phase::overwrite) overwrite(context);
    } catch (const SqlError& error) {
      const bool is_heeded = error.code() == ErrorCode::check_violated && plan_->rows.size() == 1 &&
                             context.server.policy.is_on(Rule::single_row_ignore_heeds_checks);
      if (plan_->ignore || error.code() == ErrorCode::no_partition_for_value)
        ids_.release_unused(context.store().table(target().id()));
      if (!plan_->ignore || !is_ignorable(error.code()) || is_heeded) throw;
      context.diagnostics().warn(error.code(), error.what());
      if (phase_ != Phase::complete) ids_.give_back();
      phase_ = Phase::next_row;
    }
  }

  void store(Context& context) {
    Table& table = context.store().table(target().id());
    target().check_place(context, row_);
    const bool fails = plan_->on_duplicate == sql::OnDuplicate::fail;
    Store::WriteResult result = try_write_row(context, table, {}, {}, Row(row_.begin(), row_.end()), target().written,
                                              fails ? LockMode::shared : LockMode::exclusive);
    if (result.is_blocked) return;
    duplicate_ = std::move(result.duplicate);
    if (!duplicate_) return inserted(context);
    ++duplicates_;
    if (began_bulk_) fail_bulk_insert();
    if (plan_->ignore && table.schema().is_transactional() &&
        context.server.policy.is_on(Rule::empty_tables_are_filled_in_bulk) &&
        context.session.running.statement.facts.own_forms.has(sql::Form::create_select))
      not_modelled("a duplicate in CREATE TABLE ... IGNORE SELECT, where this release loses rows that it has logged");
    if ((!fails || plan_->ignore) && !table.schema().can_roll_back() &&
        context.server.policy.is_on(Rule::duplicate_counts_as_change))
      mark_unsafe_rollback(context.session, UnsafeRollbackFlag::changed_nontransactional);
    if (fails) fail_duplicate(table.schema(), *duplicate_);
    phase_ = Phase::overwrite;
  }

  void overwrite(Context& context) {
    Table& table = context.store().table(target().id());
    if (!context.transaction.half_write) {
      if (!context.lock_row(table, duplicate_->record_key)) return;
      const Record* record = table.find(duplicate_->record_key);
      // Its other columns may have changed while the lock was waited for.
      if (record != nullptr && record->newest.row) duplicate_->row = record->newest.row;
    }
    if (plan_->on_duplicate == sql::OnDuplicate::update) return start_update(context, *duplicate_);
    if (!target().has_trigger(RowOperation::erase) &&
        can_replace_in_place(context.store(), table.schema(), *duplicate_))
      return replace_in_place(context, table, *duplicate_);
    edit_.emplace(duplicate_->record_key, duplicate_->row);
    phase_ = Phase::edit_duplicate;
  }

  void note_id(std::span<const Value> row) {
    if (const std::optional<std::size_t> column = target().schema().auto_column())
      last_id_ = static_cast<std::uint64_t>(row[*column].as_integer());
  }

  void inserted(Context& context) {
    returning_.add(context, row_);
    note_id(row_);
    ++affected_;
    if (first_id_ == 0) first_id_ = row_id_;
    phase_ = Phase::after_triggers;
  }

  void replace_in_place(Context& context, Table& table, const Store::Duplicate& duplicate) {
    // InnoDB notices that the row is the same and does nothing.
    if (!table.schema().is_transactional() || table.schema().period || !same_row(duplicate.row, row_)) {
      const Store::WriteResult result = try_write_row(context, table, duplicate.record_key, duplicate.row,
                                                      Row(row_.begin(), row_.end()), {}, LockMode::exclusive);
      if (result.is_blocked) return;
      if (result.duplicate) fail_duplicate(table.schema(), *result.duplicate);
      ++affected_;
    }
    inserted(context);
  }

  void start_update(Context& context, const Store::Duplicate& duplicate) {
    std::vector<Value> values(duplicate.row.begin(), duplicate.row.end());
    const std::array<const Value*, 3> rows{values.data(), row_.data(), source_.selected.data()};
    if (!restartable(context, [&] { run_assignments(*plan_->update_target, plan_->updates, values, {context, rows}); }))
      return;
    ids_.give_back();
    edit_.emplace(duplicate.record_key, duplicate.row, std::move(values)).lock_duplicates_exclusively();
    phase_ = Phase::edit_duplicate;
  }

  FramePtr edit_duplicate(Context& context) {
    const bool replaces = plan_->on_duplicate == sql::OnDuplicate::replace;
    Row& replacement = context.session.running.statement.replacement;
    if (replaces) replacement = Row(row_.begin(), row_.end());
    FramePtr trigger = edit_->resume(context, replaces ? target() : *plan_->update_target, plan_->ignore && !replaces);
    replacement = {};
    if (trigger || context.is_blocked()) return trigger;
    if (edit_->changed())
      affected_ += replaces ? 1 : leaves_history(target().schema(), plan_->update_target->written) ? 3 : 2;
    if (!replaces) returning_.add(context, edit_->row());
    if (!replaces) edit_->changed() ? note_id(edit_->row()) : void(++unchanged_);
    phase_ = replaces ? Phase::store : Phase::next_row;
    return nullptr;
  }

  void publish_id(Context& context) const {
    if (first_id_ != 0) context.settings().set(Variable::last_insert_id, first_id_);
  }

  FramePtr finish(Context& context) const {
    publish_id(context);
    returning_.finish(context);
    StatementResult& result = context.session.running.result;
    result.affected = affected_;
    if (!context.session.running.activations.empty()) return nullptr;
    result.unchanged = unchanged_;
    result.records = records_;
    result.duplicates = duplicates_;
    if (first_id_ != 0 || result.insert_id == 0) result.insert_id = first_id_ != 0 ? first_id_ : last_id_;
    return nullptr;
  }

  std::shared_ptr<const InsertPlan> plan_;
  std::shared_ptr<const std::vector<Row>> selected_;
  Phase phase_ = Phase::start;
  RowSource source_;
  std::optional<Store::Duplicate> duplicate_;
  std::vector<Value> row_;
  bool auto_value_omitted_ = false;
  bool began_bulk_ = false;
  AutoIncrement ids_;
  Returning returning_;
  std::uint64_t row_id_ = 0;
  std::uint64_t first_id_ = 0;
  std::uint64_t last_id_ = 0;  // of any row that it has written, generated or not
  TriggerCursor triggers_;
  std::optional<RowEdit> edit_;
  std::uint64_t affected_ = 0;
  std::uint64_t unchanged_ = 0;
  std::uint64_t records_ = 0;
  std::uint64_t duplicates_ = 0;
};

}  // namespace

FramePtr insert_frame(InsertPlan plan) { return std::make_unique<InsertFrame>(std::move(plan)); }

}  // namespace replsim
