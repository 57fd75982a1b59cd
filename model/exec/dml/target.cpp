#include "model/exec/dml/target.hpp"

#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/program.hpp"
#include "model/exec/query/binder.hpp"
#include "model/value/assign.hpp"
#include "model/value/geometry.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

Value evaluate_on(const Node& node, Context& context, std::span<const Value> row) {
  const std::array rows{row.data()};
  return evaluate(node, {context, rows});
}

[[noreturn]] void refuse_derived(std::string_view what, const Column& column) {
  not_modelled(
      fmt::format("{} in column {}, whose definition CREATE ... SELECT derived from an expression", what, column.name),
      {}, "declare the column in the CREATE TABLE");
}

/// Refuses a value that a real server's column might reject or store otherwise than the model's.
void check_fits_derived(const Column& column, const Value& value, const Context& context) {
  if (value.is_null() && column.may_be_not_null) refuse_derived("NULL", column);
  if (value.is_null() || !column.narrowest_type) return;
  const MutedDiagnostics muted(context.diagnostics());
  const Value narrowed = assign(value, *column.narrowest_type, column.name, context.conversion());
  const auto is_rounding = [&](const Condition& warning) {
    return warning.code == ErrorCode::data_truncated && column.type.is_exact() && Type::of(value).is_number();
  };
  if (!std::ranges::all_of(context.diagnostics().warnings, is_rounding) ||
      narrowed.to_string() != assign(value, column.type, column.name, context.conversion()).to_string())
    refuse_derived("a value of this size", column);
}

}  // namespace

Target::Target(Context& context, const Table& table)
    : id_(table.id()), schema_(table.shared_schema()), partitioner_(partitioner_of(context, schema_)) {
  for (std::size_t at = 0; at < schema_->columns.size(); ++at) {
    const Column& column = schema_->columns[at];
    if (const auto& expression = column.generated ? column.generated : column.default_expression) {
      expressions_.emplace(at, bind_stored(context, *expression, schema_));
    }
  }
  for (const sql::CheckDefinition& check : schema_->checks) {
    if (check.enforced) checks_.emplace_back(check.name, bind_stored(context, *check.condition, schema_));
  }
}

void Target::put(Context& context, std::vector<Value>& row, std::size_t column, const Value& value) const {
  if (!value.is_null() && schema_->columns[column].type.kind == Type::Kind::datetime &&
      context.server.policy.is_on(Rule::datetimes_use_time_zone))
    context.zone().note_use();
  if (!is_being_created) check_fits_derived(schema_->columns[column], value, context);
  row[column] = assign(value, schema_->columns[column].type, schema_->columns[column].name, context.conversion());
}

void Target::put_given(Context& context, std::vector<Value>& row, std::size_t column, const Value& value) const {
  const Column& definition = schema_->columns[column];
  if (!definition.is_set_by_server()) return put(context, row, column, value);
  if (!value.is_null())
    context.diagnostics().complain(
        ErrorCode::value_for_generated_column,
        fmt::format("The value specified for generated column '{}' has been ignored", definition.name));
}

void Target::put_now(Context& context, std::vector<Value>& row, std::size_t column) const {
  context.session.running.statement.inputs.uses_microseconds |= schema_->columns[column].type.scale > 0;
  const Microseconds now = truncate_fraction(context.zone().to_local(context.session.running.statement.now),
                                             schema_->columns[column].type.scale);
  put(context, row, column, Value::datetime(*DateTime::from_epoch(now), max_fraction_digits));
}

void Target::put_default(Context& context, std::vector<Value>& row, std::size_t column) const {
  const Column& definition = schema_->columns[column];
  if (definition.default_expression)
    return put(context, row, column, evaluate_on(expressions_.at(column), context, row));
  row[column] = definition.default_value ? *definition.default_value : zero_value(definition.type);
}

void Target::check_has_default(Context& context, std::size_t column) const {
  const Column& definition = schema_->columns[column];
  if (definition.may_be_not_null) refuse_derived("the default", definition);
  if (definition.default_value || definition.default_expression || definition.generated || definition.auto_increment ||
      definition.type.kind == Type::Kind::enumeration) {
    return;
  }
  context.diagnostics().complain(ErrorCode::no_default,
                                 fmt::format("Field '{}' doesn't have a default value", definition.name));
}

void Target::generate(Context& context, std::vector<Value>& row) const {
  for (const auto& [column, expression] : expressions_) {
    if (schema_->columns[column].generated) put(context, row, column, evaluate_on(expression, context, row));
  }
}

void Target::check_null(Context& context, std::vector<Value>& row, std::size_t column) const {
  const Column& definition = schema_->columns[column];
  if (definition.nullable || !row[column].is_null()) return;
  if (definition.type.kind == Type::Kind::timestamp &&
      !context.settings().is_on(Variable::explicit_defaults_for_timestamp))
    return put_now(context, row, column);
  std::string message = fmt::format("Column '{}' cannot be null", definition.name);
  if (null_always_fails) throw SqlError({ErrorCode::bad_null, std::move(message)});
  context.diagnostics().complain(ErrorCode::bad_null, std::move(message));
  row[column] = zero_value(definition.type);
}

void Target::check_nulls(Context& context, std::vector<Value>& row) const {
  for (std::size_t column = 0; column < row.size(); ++column) check_null(context, row, column);
}

void Target::check_constraints(Context& context, std::span<const Value> row) const {
  for (const Node& condition : view_checks) {
    if (!is_true(evaluate_on(condition, context, row), context.diagnostics()))
      fail(ErrorCode::view_check_failed, "CHECK OPTION failed");
  }
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (const std::optional<std::uint32_t>& srid = schema_->columns[at].srid;
        srid && !row[at].is_null() && Geometry::from_stored(row[at].as_text()).value_or(Geometry{}).srid != *srid)
      fail(ErrorCode::wrong_srid_for_column, "The SRID of the geometry does not match the SRID of the column '{}'.",
           schema_->columns[at].name);
    if (schema_->columns[at].must_be_json && !row[at].is_null() && !json::normalize(row[at].as_text()))
      fail(ErrorCode::check_violated, "Column '{}' must hold valid JSON.", schema_->columns[at].name);
  }
  for (const auto& check : checks_) {
    const Value outcome = evaluate_on(check.second, context, row);
    if (!outcome.is_null() && !is_true(outcome, context.diagnostics()))
      fail(ErrorCode::check_violated, "Check constraint '{}' is violated.", check.first);
  }
}

void Target::check_place(Context& context, std::span<const Value> row) const {
  if (schema_->may_outgrow_page) check_row_fits_page(*schema_, row);
  if (!partitioner_) return;
  partitioner_->check(context, row, partitions);
  claim_partitions(context, id_, false);
}

bool Target::has_trigger(RowOperation operation) const {
  return std::ranges::count(schema_->triggers, operation, &Trigger::operation) > 0;
}

void check_can_be_given(const Context& context, const Column& column) {
  if (column.is_set_by_server() && !context.server.policy.is_on(Rule::generated_values_are_ignored))
    fail(ErrorCode::value_for_generated_column, "The value specified for generated column '{}' is not allowed.",
         column.name);
}

void run_assignments(const Target& target, std::span<const ColumnAssignment> assignments, std::vector<Value>& row,
                     const Env& env) {
  for (const ColumnAssignment& assignment : assignments) {
    if (assignment.value) {
      target.put_given(env.context, row, assignment.column, evaluate(*assignment.value, env));
      // A trigger may yet replace a NULL, and AUTO_INCREMENT will.
      if (target.schema().triggers.empty() && !target.schema().columns[assignment.column].auto_increment)
        target.check_null(env.context, row, assignment.column);
    } else {
      target.check_has_default(env.context, assignment.column);
      target.put_default(env.context, row, assignment.column);
    }
  }
}

void add_defaults_used(const Target& target, std::span<const ColumnAssignment> assignments,
                       std::vector<sql::StoredExprPtr>& defaults) {
  for (const ColumnAssignment& assignment : assignments) {
    const sql::StoredExprPtr& expression = target.schema().columns[assignment.column].default_expression;
    if (!assignment.value && expression && std::ranges::count(defaults, expression) == 0)
      defaults.push_back(expression);
  }
}

bool is_ignorable(ErrorCode code) {
  return code == ErrorCode::duplicate_entry || code == ErrorCode::row_is_referenced ||
         code == ErrorCode::no_referenced_row || code == ErrorCode::check_violated ||
         code == ErrorCode::view_check_failed || code == ErrorCode::no_partition_for_value ||
         code == ErrorCode::row_outside_partition_set || code == ErrorCode::counter_out_of_range;
}

FramePtr TriggerCursor::next(Context& context, const Target& target, sql::TriggerTiming timing, RowOperation operation,
                             const Row& old_row, std::vector<Value>& new_row) {
  if (std::exchange(running_, false)) new_row = std::move(context.session.running.returned);
  for (const std::vector<Trigger>& triggers = target.schema().triggers; next_ < triggers.size();) {
    const Trigger& trigger = triggers[next_++];
    if (trigger.timing != timing || trigger.operation != operation) continue;
    running_ = true;
    return trigger_frame(trigger.routine, target.shared_schema(), old_row, std::move(new_row));
  }
  next_ = 0;
  return nullptr;
}

/// Returns whether the row differs from the old one.
bool RowEdit::finish_row(Context& context, const Target& target) {
  target.generate(context, values_);
  target.check_nulls(context, values_);
  if (same_row(old_row_, values_) && !leaves_history(target.schema(), target.written)) return false;
  const std::vector<Column>& columns = target.schema().columns;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const bool assigned = (!target.written.empty() && target.written[at]) || !values_[at].is_identical(old_row_[at]);
    if (!columns[at].on_update_now || assigned) continue;
    target.put_now(context, values_, at);
    target.generate(context, values_);
  }
  target.check_constraints(context, values_);
  target.check_place(context, values_);
  return true;
}

void RowEdit::store(Context& context, const Target& target) {
  if (operation_ == RowOperation::update && !finish_row(context, target)) return;
  const Row after = operation_ == RowOperation::update ? Row(values_.begin(), values_.end()) : Row{};
  const Store::WriteResult result =
      try_write_row(context, context.store().table(target.id()), record_key_, old_row_, after,
                    target.logged ? *target.logged : target.written, duplicate_lock_);
  if (result.duplicate) fail_duplicate(target.schema(), *result.duplicate);
  changed_ = !result.is_blocked;
}

FramePtr RowEdit::resume(Context& context, const Target& target, bool ignore) {
  if (phase_ == Phase::before_triggers) {
    if (FramePtr trigger = triggers_.next(context, target, sql::TriggerTiming::before, operation_, old_row_, values_))
      return trigger;
    phase_ = Phase::store;
  }
  if (phase_ == Phase::store) {
    try {
      store(context, target);
    } catch (const SqlError& error) {
      if (!ignore || !is_ignorable(error.code())) throw;
      context.diagnostics().warn(error.code(), error.what());
      return nullptr;
    }
    if (context.is_blocked()) return nullptr;
    phase_ = Phase::after_triggers;
  }
  return triggers_.next(context, target, sql::TriggerTiming::after, operation_, old_row_, values_);
}

}  // namespace replsim
