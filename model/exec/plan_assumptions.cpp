#include "model/exec/plan_assumptions.hpp"

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/query/binder.hpp"

namespace replsim {
namespace {

bool is_beyond_ascii(const Value& value) {
  return value.kind() == Value::Kind::text && !std::ranges::all_of(value.as_text(), is_ascii);
}

TypedValue with_own_type(Value value) {
  Type type = Type::of(value);
  return {std::move(value), std::move(type)};
}

/// A TIMESTAMP is kept in UTC, and read in the session's zone.
TypedValue with_declared_type(const Context& context, const Value& value, const Type& type) {
  if (type.kind == Type::Kind::null) return with_own_type(value);
  return {type.kind == Type::Kind::timestamp ? timestamp_in_zone(value, context.zone()) : value, type};
}

TypedValue read_trigger_column(const Context& context, const sql::TriggerColumn& reference) {
  const Activation& running = context.session.running.activations.back();
  const auto column = running.table->find_column(reference.name);
  if (!column)
    fail(ErrorCode::unknown_column, "Unknown column '{}' in '{}'", reference.name, reference.is_new ? "NEW" : "OLD");
  return with_declared_type(context, reference.is_new ? running.new_row[*column] : running.old_row[*column],
                            running.table->columns[*column].type);
}

bool same_rules(TextRules a, TextRules b) { return a.collation == b.collation && a.derivation == b.derivation; }

/// Stricter than ==, which asks only whether both are stored alike.
bool same_type(const Type& a, const Type& b) {
  return a.kind == b.kind && a.length == b.length && a.bytes == b.bytes && a.scale == b.scale &&
         a.is_unsigned == b.is_unsigned && a.zerofill == b.zerofill && same_rules(a.rules, b.rules) &&
         a.members.data() == b.members.data();
}

bool same_value(const Value& a, const Value& b) {
  return a.is_identical(b) && a.flavor() == b.flavor() && a.scale() == b.scale() && same_rules(a.rules(), b.rules());
}

}  // namespace

TypedValue read_variable_source(const Context& context, const VariableSource& source) {
  const RunningStatement& running = context.session.running;
  return std::visit(
      Overloaded{
          [&](const sql::LocalVariable& local) {
            const Activation& routine = running.activations.back();
            return with_declared_type(context, routine.locals[local.slot], routine.routine->local_types[local.slot]);
          },
          [&](const sql::TriggerColumn& column) { return read_trigger_column(context, column); },
          [&](const sql::Parameter& parameter) { return with_own_type(running.parameters.at(parameter.index)); },
      },
      source);
}

std::vector<TypedValue> literal_slots(const Context& context, const sql::Statement& statement) {
  std::vector<TypedValue> values;
  values.reserve(statement.shape.literals.size());
  for (const sql::Literal& literal : statement.shape.literals)
    values.push_back(with_own_type(literal_value(literal, statement.text.view, context)));
  return values;
}

Table& TableOpening::open(const Context& context) const {
  if (purpose == Purpose::change) return context.open_for_writing(context.find_table(name)->id(), alias);
  // Asking for the weaker lock first could deadlock with a waiting ALTER where a server does not.
  if (const Table* found = purpose == Purpose::read_to_change ? context.find_table(name) : nullptr)
    std::ignore = context.hold_table(*found, TableHold::writing);
  return context.open_table(name, TableHold::reading, alias);
}

PlanAssumptions::PlanAssumptions(std::vector<TypedValue> literals) {
  slots_.reserve(literals.size());
  for (TypedValue& literal : literals) slots_.push_back({std::move(literal)});
}

std::uint32_t PlanAssumptions::slot_of(const Context& context, const VariableSource& source) {
  const auto behind = static_cast<std::size_t>(variables_.end() - std::ranges::find(variables_, source));
  if (behind > 0) return static_cast<std::uint32_t>(slots_.size() - behind);
  slots_.push_back({read_variable_source(context, source)});
  variables_.push_back(source);
  return static_cast<std::uint32_t>(slots_.size() - 1);
}

const Value& PlanAssumptions::pin(std::uint32_t slot) {
  slots_[slot].assumed = Assumed::value;
  return slots_[slot].bound.value;
}

bool PlanAssumptions::assume_ascii(std::uint32_t slot) {
  slots_[slot].assumed = std::max(slots_[slot].assumed, Assumed::ascii);
  return !is_beyond_ascii(slots_[slot].bound.value);
}

void PlanAssumptions::allow_any_type(std::uint32_t slot) {
  if (slots_[slot].assumed == Assumed::type) slots_[slot].assumed = Assumed::nothing;
}

void PlanAssumptions::note_opened(TableOpening opening, const Table& table) {
  tables_.push_back({std::move(opening), table.id(), table.shared_schema()});
}

Row PlanAssumptions::slot_values() const {
  boost::container::small_vector<Value, 8> values;
  for (const Slot& slot : slots_) values.push_back(slot.bound.value);
  return Row::moved_from({values.data(), values.size()});
}

bool PlanAssumptions::Slot::fits(const TypedValue& other) const {
  if (assumed == Assumed::nothing) return true;
  if (!same_type(bound.type, other.type)) return false;
  if (assumed == Assumed::ascii) return !is_beyond_ascii(other.value);
  return assumed == Assumed::type || same_value(bound.value, other.value);
}

std::optional<Row> PlanAssumptions::match(const Context& context, std::span<const TypedValue> literals) const {
  for (std::size_t at = 0; at < literals.size(); ++at) {
    if (!slots_[at].fits(literals[at])) return std::nullopt;
  }
  for (const OpenedTable& opened : tables_) {
    const Table* table = context.find_table(opened.opening.name);
    if (table == nullptr || table->id() != opened.id || table->shared_schema() != opened.schema) return std::nullopt;
  }
  boost::container::small_vector<Value, 8> values;
  for (const TypedValue& literal : literals) values.push_back(literal.value);
  for (const VariableSource& source : variables_) {
    TypedValue variable = read_variable_source(context, source);
    if (!slots_[values.size()].fits(variable)) return std::nullopt;
    values.push_back(std::move(variable.value));
  }
  return Row::moved_from({values.data(), values.size()});
}

void PlanAssumptions::open_tables(const Context& context) const {
  for (const OpenedTable& opened : tables_) opened.opening.open(context);
}

Table& open_while_binding(const Context& context, TableOpening opening) {
  Table& table = opening.open(context);
  if (context.assumptions != nullptr) context.assumptions->note_opened(std::move(opening), table);
  return table;
}

void forbid_plan_reuse(const Context& context) {
  if (context.assumptions != nullptr) context.assumptions->forbid_reuse();
}

}  // namespace replsim
