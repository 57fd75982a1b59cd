// What happens when a cache outgrows max_binlog_cache_size or max_binlog_stmt_cache_size.

#include "model/binlog/codec/group_encoder.hpp"
#include "model/logging/logger.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// A server tests the limit only when it writes out a full buffer, so one buffer more fits. Nothing if there is no
/// limit that a run could reach.
std::optional<std::uint64_t> capacity(const Settings& globals, Placement placement) {
  constexpr std::uint64_t out_of_reach = std::uint64_t{1} << 31U;
  const bool is_statement_cache = placement == Placement::at_statement_end;
  const auto limit = globals.as<std::uint64_t>(is_statement_cache ? Variable::max_binlog_stmt_cache_size
                                                                  : Variable::max_binlog_cache_size);
  if (limit >= out_of_reach) return std::nullopt;
  const auto buffer =
      globals.as<std::uint64_t>(is_statement_cache ? Variable::binlog_stmt_cache_size : Variable::binlog_cache_size);
  return (limit / buffer + 1) * buffer;
}

}  // namespace

void Logger::measure_newest(Placement placement) {
  if (!capacity(server_.globals, placement)) return;
  std::vector<Event>& events = cache_for(placement);
  Event& newest = events.back();
  if (newest.cached_bytes == 0 && events.size() > 1) newest.cached_bytes = events[events.size() - 2].cached_bytes;
  newest.cached_bytes += static_cast<std::uint32_t>(newest_cached_bytes(newest, log_format()));
}

void Logger::check_room(Placement placement) {
  const std::optional<std::uint64_t> room = capacity(server_.globals, placement);
  const std::vector<Event>& events = cache_for(placement);
  if (!room || events.empty() || events.back().cached_bytes <= *room) return;

  if (placement == Placement::at_statement_end) {
    state_.overflow = Overflow::statement_cache;
    fail(ErrorCode::statement_cache_full, "The statement needs more than max_binlog_stmt_cache_size bytes");
  }
  state_.overflow = Overflow::transaction_cache;
  fail(ErrorCode::transaction_cache_full, "The transaction needs more than max_binlog_cache_size bytes");
}

bool Logger::loses_statement() {
  const std::string_view outcome = server_.policy.value(Rule::cache_overflow);
  if (outcome == "corrupt") not_modelled("the damage that a full cache does to this release's log");
  binlog_.omissions.push_back({session_.running.cause.step, Omission::Reason::overflow});
  return outcome == "incident";
}

}  // namespace replsim
