#pragma once

#include "model/exec/context.hpp"

/// What a statement's plan assumes. A later statement of the same shape can use the plan if all of it still holds.
namespace replsim {

struct TypedValue {
  Value value;
  Type type;
};

/// A value that can change from one run of a statement to the next.
using VariableSource = std::variant<sql::LocalVariable, sql::TriggerColumn, sql::Parameter>;

TypedValue read_variable_source(const Context& context, const VariableSource& source);

/// The statement's literal slots, in order.
std::vector<TypedValue> literal_slots(const Context& context, const sql::Statement& statement);

/// A table that a statement opens while it is bound. To use its plan again is to open the same ones in the same order.
struct TableOpening {
  enum class Purpose : std::uint8_t {
    read,
    read_to_change,  // it is the one table of the statement, or FOR UPDATE reads it
    change,          // it is open already
  };

  Purpose purpose = Purpose::read;
  ObjectName name;
  std::string alias;

  /// Raises the server's error if the table is missing or off limits, and may block the session.
  Table& open(const Context& context) const;
};

/// The binder fills this in while it makes a plan. The slots are the statement's literals, followed by its variables.
class PlanAssumptions {
 public:
  explicit PlanAssumptions(std::vector<TypedValue> literals);

  /// Gives the variable a slot, unless it has one.
  std::uint32_t slot_of(const Context& context, const VariableSource& source);
  const Type& type_of(std::uint32_t slot) const { return slots_[slot].bound.type; }
  /// Gives the slot's value, which the plan then assumes.
  const Value& pin(std::uint32_t slot);
  /// Whether the slot holds nothing beyond ASCII. If so, the plan assumes just that.
  bool assume_ascii(std::uint32_t slot);
  /// For a literal that is stored in a column, whatever its length.
  void allow_any_type(std::uint32_t slot);
  void note_opened(TableOpening opening, const Table& table);
  /// For a plan that depends on something else, such as a view, a user variable or the time.
  void forbid_reuse() { is_reusable_ = false; }

  bool is_reusable() const { return is_reusable_; }
  /// As they were when it was bound.
  Row slot_values() const;
  /// The slots' values for another statement, or nothing if the plan does not fit it. This changes nothing.
  std::optional<Row> match(const Context& context, std::span<const TypedValue> literals) const;
  void open_tables(const Context& context) const;

 private:
  enum class Assumed : std::uint8_t { nothing, type, ascii, value };
  struct Slot {
    TypedValue bound;
    Assumed assumed = Assumed::type;

    bool fits(const TypedValue& other) const;
  };
  struct OpenedTable {
    TableOpening opening;
    TableId id = 0;
    SchemaPtr schema;
  };

  std::vector<Slot> slots_;
  std::vector<VariableSource> variables_;  // of the last slots
  std::vector<OpenedTable> tables_;
  bool is_reusable_ = true;
};

/// Opens the table, and notes that in the assumptions of the statement that is being bound.
Table& open_while_binding(const Context& context, TableOpening opening);

/// Keeps the plan of the statement that is being bound, if there is one, out of the cache.
void forbid_plan_reuse(const Context& context);

}  // namespace replsim
