#include "model/exec/dml/auto_increment.hpp"

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

constexpr WideInteger largest_counter = ~std::uint64_t{0};

/// The first value from `least` on that fits auto_increment_increment and auto_increment_offset.
WideInteger first_fitting(WideInteger least, const Settings& settings) {
  const WideInteger step = settings.number(Variable::auto_increment_increment);
  const WideInteger offset = settings.number(Variable::auto_increment_offset);
  if (step == 1) return least;
  return least <= offset ? offset : (least - offset + step - 1) / step * step + offset;
}

/// Outside strict mode, MySQL takes the largest value that fits both the column and the increment.
WideInteger within_column(Context& context, const Column& column, WideInteger value) {
  const WideInteger largest = column.type.largest();
  if (value <= largest) return value;
  std::string message = fmt::format("Out of range value for column '{}'", column.name);
  if (context.server.policy.is_on(Rule::full_counter_is_engine_error))
    throw SqlError({ErrorCode::counter_out_of_range, std::move(message)});
  context.diagnostics().complain(ErrorCode::out_of_range, std::move(message));
  const WideInteger step = context.settings().number(Variable::auto_increment_increment);
  const WideInteger offset = context.settings().number(Variable::auto_increment_offset);
  return largest < offset ? largest : (largest - offset) / step * step + offset;
}

/// The largest value among the rows that agree with this one in the earlier columns of the counter's key.
WideInteger largest_in_group(const Table& table, std::size_t column, std::span<const Value> row) {
  const std::vector<Index>& indexes = table.schema().indexes;
  const auto index = std::ranges::find_if(
      indexes, [column](const Index& one) { return std::ranges::count(one.parts, column, &IndexPart::column) > 0; });
  Key prefix;
  for (std::size_t part = 0; index->parts[part].column != column; ++part)
    index->append_part(prefix, part, row[index->parts[part].column]);
  const Table::Entry last = table.last_before(static_cast<std::size_t>(index - indexes.begin()), past(prefix));
  return last && last.key->starts_with(prefix) ? last.record->newest.row[column].as_integer() : 0;
}

}  // namespace

void AutoIncrement::release_unused(Table& table) {
  if (given_ == 0 || !table.schema().partitioning || table.next_auto_value() != reserved_end_) return;
  table.set_next_auto_value(static_cast<std::uint64_t>(given_));
  reserved_end_ = given_;
}

void AutoIncrement::reserve(Context& context, Table& table) {
  constexpr unsigned most_doublings = 16;
  Settings& settings = context.settings();
  if (const auto forced = settings.as<std::uint64_t>(Variable::insert_id); forced != 0) {
    settings.set(Variable::insert_id, 0);
    next_ = forced;
    reserved_end_ = largest_counter;
    return;
  }
  const TableSchema& schema = table.schema();

  // MySQL's InnoDB stops its counter at the column's largest value, which then is a duplicate.
  const bool stops = schema.is_transactional() && !context.server.policy.is_on(Rule::full_counter_is_engine_error);
  const WideInteger least = std::max<WideInteger>(table.next_auto_value(), next_);
  next_ = first_fitting(stops ? std::min(least, schema.columns[schema.auto_column().value()].type.largest()) : least,
                        settings);
  reserved_end_ = next_ + 1;
  if (!schema.is_transactional()) return;
  if (schema.partitioning) rows_left_ = 1;  // it gives back what a statement leaves unused, which comes to the same
  if (rows_left_ == 0) {
    rows_left_ = reservations_ == 0 && expected_rows_ > 0
                     ? expected_rows_
                     : std::min(1U << std::min(reservations_, most_doublings), 65535U);
  }
  ++reservations_;
  reserved_end_ = next_ + WideInteger{rows_left_} * settings.number(Variable::auto_increment_increment);
  const WideInteger past_column =
      std::max<WideInteger>(schema.columns[schema.auto_column().value()].type.largest() + 1, table.next_auto_value());
  table.set_next_auto_value(static_cast<std::uint64_t>(std::min({reserved_end_, past_column, largest_counter})));
}

bool AutoIncrement::lock_counter(Context& context, const Table& table) const {
  const std::int64_t mode = context.server.globals.number(Variable::innodb_autoinc_lock_mode);
  if (mode == 2 || !table.schema().is_transactional() || !table.schema().auto_column()) return true;
  const bool holds = mode == 0 || expected_rows_ == 0;
  const ObjectLock lock{ObjectLock::Object::auto_increment, table.id(),
                        holds ? TableHold::exclusive : TableHold::reading, ObjectLock::Duration::statement};
  return holds ? context.lock(lock) : context.pass(lock);
}

std::uint64_t AutoIncrement::fill(Context& context, Table& table, std::vector<Value>& row) {
  const std::optional<std::size_t> column = table.schema().auto_column();
  if (!column) return 0;
  const Type& type = table.schema().columns[*column].type;
  Value& value = row[*column];
  before_row_ = next_;
  given_ = 0;
  if (!value.is_null() && (value.as_integer() != 0 || context.settings().mode().has(Mode::no_auto_value_on_zero))) {
    if (next_ != 0 && value.as_integer() >= next_) next_ = first_fitting(value.as_integer() + 1, context.settings());
  } else {
    const bool counts_in_groups = table.schema().counts_in_groups();
    if (counts_in_groups) {
      next_ = first_fitting(largest_in_group(table, *column, row) + 1, context.settings());
    } else if (next_ == 0 || next_ >= reserved_end_) {
      reserve(context, table);
    }
    std::optional<std::uint64_t>& first = context.session.running.statement.inputs.insert_id;
    if (!first && !counts_in_groups) first = static_cast<std::uint64_t>(std::min(next_, largest_counter));
    given_ = within_column(context, table.schema().columns[*column], next_);
    next_ = first_fitting(next_ + 1, context.settings());
    value = type.is_unsigned ? Value::unsigned_integer(static_cast<std::uint64_t>(given_),
                                                       type.zerofill ? static_cast<int>(type.length) : 0)
                             : Value::integer(static_cast<std::int64_t>(given_));
  }
  if (rows_left_ > 0) --rows_left_;
  return static_cast<std::uint64_t>(given_);
}

}  // namespace replsim
