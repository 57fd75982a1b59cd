#include "model/exec/sequence.hpp"

#include <algorithm>
#include <limits>

#include "model/exec/frame.hpp"
#include "model/exec/read_journal.hpp"
#include "model/value/convert.hpp"

namespace replsim {
namespace {

class SequenceCounter {
 public:
  SequenceCounter(Context& context, Table& table) : context_(context), table_(table), row_(SequenceRow::of(table)) {
    const auto cached = context.server.next_sequence_values.find(table.id());
    next_ = cached != context.server.next_sequence_values.end() ? cached->second : row_.next_not_cached;
    const Settings& globals = context.server.globals;
    if (row_.increment == 0 && globals.number(Variable::auto_increment_increment) != 1)
      not_modelled("a sequence that follows auto_increment_increment");
  }

  Value take() {
    if (!is_before(next_, row_.next_not_cached)) reserve();
    const std::int64_t value = next_;
    context_.server.next_sequence_values[table_.id()] = after(value, 1);
    context_.session.last_sequence_values[table_.id()] = value;
    return Value::integer(value);
  }

  /// NULL if the sequence is past that value already.
  Value set(std::int64_t value, bool is_used, std::int64_t round) {
    const std::int64_t next = is_used ? after(value, 1) : value;
    if (round < row_.round || (round == row_.round && is_before(next, next_))) return {};
    if (round > row_.round && !row_.cycles) fail_run_out();
    if (round > row_.round || is_before(row_.next_not_cached, next)) {
      row_.next_not_cached = next;
      row_.round = round;
      write();
    }
    context_.server.next_sequence_values[table_.id()] = next;
    return Value::integer(value);
  }

 private:
  std::int64_t step() const { return row_.increment == 0 ? 1 : row_.increment; }
  bool is_before(std::int64_t a, std::int64_t b) const { return step() > 0 ? a < b : a > b; }

  /// At most one past the end.
  std::int64_t after(std::int64_t value, std::int64_t steps) const {
    const WideInteger next = WideInteger{value} + WideInteger{step()} * steps;
    return static_cast<std::int64_t>(step() > 0 ? std::min<WideInteger>(next, row_.maximum + 1)
                                                : std::max<WideInteger>(next, row_.minimum - 1));
  }

  [[noreturn]] void fail_run_out() const {
    fail(ErrorCode::sequence_run_out, "Sequence '{}' has run out", table_.schema().name.qualified());
  }

  void reserve() {
    if (is_before(step() > 0 ? row_.maximum : row_.minimum, next_)) {
      if (!row_.cycles) fail_run_out();
      ++row_.round;
      next_ = row_.next_not_cached = step() > 0 ? row_.minimum : row_.maximum;
    }
    row_.next_not_cached = after(row_.next_not_cached, std::max<std::int64_t>(row_.cache, 1));
    write();
  }

  void write() const {
    const Row row = row_.to_row();
    store_sequence(context_, table_, row);
    context_.log.changed_row(table_.shared_schema(), {{}, row, context_.cause()}, {}, {});
  }

  Context& context_;
  Table& table_;
  SequenceRow row_;
  std::int64_t next_ = 0;
};

/// Stands for a call in the read journal, so that a statement that waits and starts over draws no value twice.
class SequenceFrame : public CopyableFrame<SequenceFrame> {
 public:
  FramePtr resume(Context& /*context*/) override { return nullptr; }
};

}  // namespace

SequenceRow SequenceRow::of(std::span<const Value> row) {
  const auto number = [row](std::size_t column) { return static_cast<std::int64_t>(row[column].as_integer()); };
  return {number(0), number(1), number(2), number(3), number(4), number(5), number(6) != 0, number(7)};
}

SequenceRow SequenceRow::of(const Table& sequence) {
  return of(sequence.first_from(Table::storage_order, {}).record->newest.row);
}

Row SequenceRow::to_row() const {
  std::array values{Value::integer(next_not_cached),
                    Value::integer(minimum),
                    Value::integer(maximum),
                    Value::integer(start),
                    Value::integer(increment),
                    Value::unsigned_integer(static_cast<std::uint64_t>(cache)),
                    Value::unsigned_integer(cycles ? 1 : 0),
                    Value::integer(round)};
  return Row::moved_from(values);
}

void SequenceRow::check(const ObjectName& name) const {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  const WideInteger step = increment == 0 ? 65535 : increment < 0 ? -WideInteger{increment} : increment;
  const bool is_in_range =
      minimum <= start && start <= maximum && minimum < maximum && maximum < most && minimum >= -most;
  if (!is_in_range || cache < 0 || cache >= (most - step) / step ||
      (increment >= 0 ? next_not_cached < minimum : next_not_cached > maximum))
    fail(ErrorCode::sequence_invalid, "Sequence '{}' has out of range value for options", name.qualified());
}

Table& find_sequence(const Context& context, const ObjectName& name) {
  Table* table = context.find_table(name);
  if (table == nullptr) fail(ErrorCode::unknown_sequence, "Unknown SEQUENCE: '{}'", name.qualified());
  if (!table->schema().is_sequence) fail(ErrorCode::not_a_sequence, "'{}' is not a SEQUENCE", name.qualified());
  return *table;
}

void store_sequence(Context& context, Table& sequence, const Row& row) {
  const Table::Entry old = sequence.first_from(Table::storage_order, {});
  context.store().write(context.transaction, sequence, Key(old.record_key),
                        {old ? old.record->newest.row : Row{}, row, context.cause()});
  context.server.next_sequence_values.erase(sequence.id());
}

Value use_sequence(Context& context, sql::SequenceCall::Kind kind, TableId sequence, std::span<const Value> arguments) {
  if (kind == sql::SequenceCall::Kind::previous) {
    const auto last = context.session.last_sequence_values.find(sequence);
    return last == context.session.last_sequence_values.end() ? Value{} : Value::integer(last->second);
  }
  if (std::ranges::count(context.session.running.statement.facts.tables, sequence, &TableUse::id) == 0)
    not_modelled("drawing from a sequence in this place");
  const auto number = [&](std::size_t at, std::int64_t otherwise) {
    return at < arguments.size() && !arguments[at].is_null()
               ? static_cast<std::int64_t>(to_integer(arguments[at], context.diagnostics()))
               : otherwise;
  };
  return journalled_call(
      context, [] { return std::make_unique<SequenceFrame>(); },
      [&](const std::optional<Condition>&) {
        context.check_not_read_only();
        SequenceCounter counter(context, context.store().table(sequence));
        return kind == sql::SequenceCall::Kind::next ? counter.take()
                                                     : counter.set(number(0, 0), number(1, 1) != 0, number(2, 0));
      });
}

}  // namespace replsim
