#pragma once

#include "model/binlog/event.hpp"
#include "model/exec/settings.hpp"
#include "model/logging/unsafe_reasons.hpp"

/// Whether a statement is logged as itself or as rows, decided before it runs. A pure function of its inputs.
namespace replsim {

/// The kinds of table that a statement touches. A table that is written counts as read too.
enum class Touch : std::uint8_t {
  reads_t,
  reads_n,
  reads_temporary_t,
  reads_temporary_n,
  writes_t,
  writes_n,
  writes_temporary_t,
  writes_temporary_n,
};
using Touches = EnumSet<Touch>;

Touches touches_of(std::span<const TableUse> tables);

struct LoggingState {
  BinlogFormat format = BinlogFormat::row;
  Isolation isolation = Isolation::repeatable_read;
  bool in_transaction = false;
  bool has_cached_transaction = false;  // whether the transaction cache holds anything
  bool direct = false;                  // binlog_direct_non_transactional_updates
  bool enforces_gtids = false;
  bool is_in_rows = false;  // before this statement has its say
  bool is_call_in_rows = false;
};

struct FormatChoice {
  bool as_rows = false;
  UnsafeReasons unsafe_reasons;  // of a statement that is logged as text, whether or not the server knows
  UnsafeReasons warned;          // the reasons for warning 1592
  FormatGround ground;
};

/// Returns whether the statement accesses both transactional and non-transactional tables in a way that is unsafe for
/// statement-based logging, whichever binlog cache it is written to.
bool mixes_unsafely(Touches touches, const LoggingState& state);

/// Raises 1662 or 1665 where no format will do.
FormatChoice choose_format(const Facts& facts, const LoggingState& state, const Policy& policy);
/// Raises 1785 for work that would be logged as two groups, since a GTID stands for one.
void check_gtid_consistency(const Facts& facts, const LoggingState& state, bool as_rows);

/// The reasons that a server gives when it warns of the statement.
UnsafeReasons warned_reasons(const Facts& facts, const LoggingState& state, const Policy& policy);

}  // namespace replsim
