#include "model/logging/format_choice.hpp"

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using enum Touch;

bool writes_any(Touches touches) {
  return touches.intersects({writes_t, writes_n, writes_temporary_t, writes_temporary_n});
}

/// Without gap locks, InnoDB cannot promise that statements in commit order give the same result.
bool needs_rows(const Facts& facts, const LoggingState& state) {
  return state.isolation <= Isolation::read_committed && std::ranges::any_of(facts.tables, [](const TableUse& table) {
           return (table.written || table.is_read_for_update) && table.schema->is_transactional();
         });
}

UnsafeReasons unsafe_reasons_of(const Facts& facts, Touches touches, const LoggingState& state, const Policy& policy) {
  UnsafeReasons unsafe_reasons = facts.unsafe_reasons;
  if (facts.own_forms.has(sql::Form::create_select) && !policy.is_on(Rule::create_select_mixes_engines))
    return unsafe_reasons;
  if (mixes_unsafely(touches, state)) {
    unsafe_reasons.add(UnsafeReason::mixed_engines);
  } else if (state.in_transaction && state.has_cached_transaction && !state.direct && touches.has(writes_n)) {
    unsafe_reasons.add(UnsafeReason::nontransactional_after_transactional);
  }
  return unsafe_reasons;
}

std::optional<UnsafeReason> first_of(UnsafeReasons unsafe_reasons) {
  return unsafe_reasons.empty() ? std::nullopt : std::optional(unsafe_reasons.members().front());
}

/// For any format but STATEMENT.
FormatGround ground_of(const Facts& facts, UnsafeReasons unsafe_reasons, const LoggingState& state,
                       const Policy& policy) {
  using enum FormatGround::Kind;
  if (state.format == BinlogFormat::row) return {row_format};
  if (const std::optional<UnsafeReason> unsafe = first_of(recognised(unsafe_reasons, facts, policy));
      unsafe && state.format == BinlogFormat::mixed)
    return {mixed_and_unsafe, unsafe};
  if (facts.own_forms.has(sql::Form::load_data) && state.format == BinlogFormat::mixed) return {mixed_load};
  if (state.is_in_rows) return {pinned_by_temporary_table};
  if (needs_rows(facts, state)) return {mixed_without_gap_locks};
  if (state.is_call_in_rows) return {pinned_by_procedure};
  const bool uses_temporary = touches_of(facts.tables).intersects({reads_temporary_t, reads_temporary_n});
  return {uses_temporary && policy.is_on(Rule::mixed_keeps_temporary_tables_out) ? mixed_with_temporary_table
                                                                                 : mixed_and_safe};
}

void check_engines_log_rows(const Facts& facts, const Policy& policy) {
  const auto is_blackhole = [](const TableUse& use) { return use.written && use.schema->engine == Engine::blackhole; };
  if (!policy.is_on(Rule::blackhole_accepts_row_events) && std::ranges::any_of(facts.tables, is_blackhole))
    fail(ErrorCode::row_format_with_statement_engine, "Cannot log this as rows: BLACKHOLE can log only statements");
}

}  // namespace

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
  // Without locks on what it reads, the write could be logged before a change that it has seen.
  if (touches.intersects({writes_n, writes_temporary_n}) && touches.has(reads_t) &&
      state.isolation < Isolation::repeatable_read)
    return true;
  if (!state.in_transaction) return false;
  const bool writes_transactional = touches.intersects({writes_t, writes_temporary_t});
  const bool reads_transactional = touches.intersects({reads_t, reads_temporary_t});
  // Other sessions can change the non-transactional table before this transaction is logged.
  if (writes_transactional && (touches.has(reads_n) || (state.direct && touches.has(reads_temporary_n)))) return true;
  if (!state.has_cached_transaction) return false;
  // The write would be logged ahead of transactional work that it has read.
  if (touches.has(writes_n) && reads_transactional) return true;
  return touches.has(writes_temporary_n) && (state.direct ? reads_transactional : touches.has(reads_n));
}

UnsafeReasons warned_reasons(const Facts& facts, const LoggingState& state, const Policy& policy) {
  const Touches touches = touches_of(facts.tables);
  if (state.format != BinlogFormat::statement || !writes_any(touches) || !policy.is_on(Rule::row_logging)) return {};
  if (facts.own_forms.has(sql::Form::load_data)) return {};  // its event is written by code that gives no warning
  return without_listed(recognised(unsafe_reasons_of(facts, touches, state, policy), facts, policy), policy,
                        Rule::unwarned_unsafe_reasons);
}

FormatChoice choose_format(const Facts& facts, const LoggingState& state, const Policy& policy) {
  const Touches touches = touches_of(facts.tables);
  const UnsafeReasons unsafe_reasons = unsafe_reasons_of(facts, touches, state, policy);
  FormatChoice choice;
  if (state.format == BinlogFormat::statement && !state.is_in_rows) {
    if (facts.writes_sequence)
      fail(ErrorCode::statement_format_with_row_engine, "Cannot log this as a statement: a sequence needs row logging");
    if (needs_rows(facts, state) && policy.is_on(Rule::row_logging)) {
      fail(ErrorCode::statement_format_with_row_engine,
           "Cannot log this as a statement: InnoDB needs row logging under READ COMMITTED and READ UNCOMMITTED");
    }
    if (!unsafe_reasons.empty()) choice.warned = warned_reasons(facts, state, policy);
    choice.ground = {FormatGround::Kind::statement_format, first_of(choice.warned)};
  } else {
    choice.ground = ground_of(facts, unsafe_reasons, state, policy);
    choice.as_rows = choice.ground.kind != FormatGround::Kind::mixed_and_safe;
  }
  if (choice.as_rows) {
    check_engines_log_rows(facts, policy);
  } else if (writes_any(touches)) {
    choice.unsafe_reasons = unsafe_reasons;
  }
  return choice;
}

void check_gtid_consistency(const Facts& facts, const LoggingState& state, bool as_rows) {
  if (!state.enforces_gtids) return;
  const Touches touches = touches_of(facts.tables);
  const bool nontransactional = touches.has(writes_n) || (touches.has(writes_temporary_n) && !as_rows);
  if (nontransactional && (touches.intersects({writes_t, writes_temporary_t}) || state.has_cached_transaction)) {
    fail(ErrorCode::gtid_mixed_engines,
         "Statement violates GTID consistency: a non-transactional table is changed together with, or after, a "
         "transactional one");
  }
}

}  // namespace replsim
