#include "model/binlog/format_choice.hpp"

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using enum Touch;

struct HazardText {
  std::string_view name;
  std::string_view reason;
};

constexpr auto hazard_texts = std::to_array<HazardText>({
    {"limit", "LIMIT takes whichever rows come first, and their order can differ between servers"},
    {"system-function", "it calls a function whose value can differ between servers"},
    {"system-variable", "it reads a system variable that the log does not carry"},
    {"skip-locked", "which rows are locked differs between servers"},
    {"insert-ignore-select", "the order of the selected rows decides which are ignored"},
    {"insert-select-update", "the order of the selected rows decides which are updated"},
    {"replace-select", "the order of the selected rows decides which are replaced"},
    {"update-ignore", "the order of the rows decides which are ignored"},
    {"upsert-on-several-keys",
     "with several unique keys, the order in which they are checked decides which row is updated"},
    {"auto-increment-in-substatement",
     "a trigger or function writes an AUTO_INCREMENT table, and the log carries only one generated value"},
    {"auto-increment-from-select", "the order of the selected rows decides which AUTO_INCREMENT value each gets"},
    {"auto-increment-not-first", "its AUTO_INCREMENT column is not the first of a key"},
    {"volatile-default", "a column's default expression can give another value on a replica"},
    {"mixed-engines", "it uses transactional and non-transactional tables together inside a transaction"},
    {"nontransactional-after-transactional",
     "it changes a non-transactional table at once, but is logged only when its transaction ends"},
});

bool writes_any(Touches touches) {
  return touches.intersects({writes_t, writes_n, writes_temporary_t, writes_temporary_n});
}

/// Without gap locks, InnoDB cannot promise that statements in commit order give the same result.
bool needs_rows(const Facts& facts, const LoggingState& state) {
  return state.isolation <= Isolation::read_committed && std::ranges::any_of(facts.tables, [](const TableUse& table) {
           return table.written && table.schema->is_transactional();
         });
}

/// A GTID stands for one group, but such work would be logged as two.
void check_gtid_consistency(Touches touches, const LoggingState& state, bool as_rows) {
  const bool nontransactional = touches.has(writes_n) || (touches.has(writes_temporary_n) && !as_rows);
  if (state.enforces_gtids && nontransactional &&
      (touches.intersects({writes_t, writes_temporary_t}) || state.has_cached_transaction)) {
    fail(ErrorCode::gtid_mixed_engines,
         "Statement violates GTID consistency: a non-transactional table is changed together with, or after, a "
         "transactional one");
  }
}

}  // namespace

std::string_view name_of(Hazard hazard) { return hazard_texts[static_cast<std::size_t>(hazard)].name; }
std::string_view describe(Hazard hazard) { return hazard_texts[static_cast<std::size_t>(hazard)].reason; }

Touches touches_of(std::span<const TableUse> tables) {
  Touches touches;
  for (const TableUse& table : tables) {
    const bool transactional = table.schema->can_roll_back();
    touches.add(table.schema->temporary ? (transactional ? reads_temporary_t : reads_temporary_n)
                                        : (transactional ? reads_t : reads_n));
    if (table.written)
      touches.add(table.schema->temporary ? (transactional ? writes_temporary_t : writes_temporary_n)
                                          : (transactional ? writes_t : writes_n));
  }
  return touches;
}

bool mixes_unsafely(Touches touches, const LoggingState& state) {
  if (!state.in_transaction) return false;
  const bool writes_transactional = touches.intersects({writes_t, writes_temporary_t});
  const bool reads_transactional = touches.intersects({reads_t, reads_temporary_t});
  // Other sessions can change the non-transactional table before this transaction is logged.
  if (writes_transactional && (touches.has(reads_n) || (state.direct && touches.has(reads_temporary_n)))) return true;
  // The write would be logged ahead of transactional work that it has read.
  if (touches.has(writes_n) && touches.has(reads_t) && state.isolation < Isolation::repeatable_read) return true;
  if (!state.has_cached_transaction) return false;
  if (touches.has(writes_n) && reads_transactional) return true;
  return touches.has(writes_temporary_n) && (state.direct ? reads_transactional : touches.has(reads_n));
}

FormatChoice choose_format(const Facts& facts, const LoggingState& state, const Policy& policy) {
  const Touches touches = touches_of(facts.tables);
  Hazards hazards = facts.hazards;
  if (mixes_unsafely(touches, state)) {
    hazards.add(Hazard::mixed_engines);
  } else if (state.in_transaction && state.has_cached_transaction && !state.direct && touches.has(writes_n)) {
    hazards.add(Hazard::nontransactional_after_transactional);
  }
  FormatChoice choice;
  if (state.format == BinlogFormat::statement && !state.is_in_rows) {
    if (needs_rows(facts, state)) {
      fail(ErrorCode::statement_format_with_row_engine,
           "Cannot log this as a statement: InnoDB needs row logging under READ COMMITTED and READ UNCOMMITTED");
    }
    if (writes_any(touches)) choice.hazards = hazards;
  } else {
    const bool uses_temporary = touches.intersects({reads_temporary_t, reads_temporary_n}) &&
                                policy.is_on(Rule::mixed_keeps_temporary_tables_out);
    choice.as_rows = state.is_in_rows || (state.format == BinlogFormat::mixed &&
                                          (!hazards.empty() || needs_rows(facts, state) || uses_temporary));
  }
  check_gtid_consistency(touches, state, choice.as_rows);
  return choice;
}

}  // namespace replsim
