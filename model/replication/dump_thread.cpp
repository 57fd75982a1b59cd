#include "model/replication/dump_thread.hpp"

#include <algorithm>

#include "model/base/overloaded.hpp"

namespace replsim {
namespace {

DumpThread dump_from(const LogFile& file) { return {file.number, file.first_group}; }

DumpThread by_file(const FileRequest& request, const Binlog& log) {
  const LogPosition position = request.position;
  const LogFile* file = request.log_base.empty()            ? &log.files.front()
                        : request.log_base == log.base_name ? log.find_file(position.file)
                                                            : nullptr;
  if (file == nullptr)
    fail(ErrorCode::source_log_unreadable, ErrorCause::log_purged, "The source has no log file {}",
         LogName{request.log_base, position.file}.to_string());
  const std::optional<std::size_t> group = log.group_at(*file, position.offset);
  if (!group)
    fail(ErrorCode::source_log_unreadable, ErrorCause::position_past_end_of_log,
         "Position {} is past the end of the source's {}", position.offset, log.name_of(file->number));
  return {file->number, *group};
}

/// The replica says all that it has, and is sent the rest, gaps included.
DumpThread by_gtid_set(GtidSet has, const Peer& source) {
  if (const GtidSet extra = has.made_by(source.server.uuid).without(source.binlog.executed); !extra.empty())
    fail(ErrorCode::source_log_unreadable, ErrorCause::replica_has_more_than_source,
         "The replica has transactions of the source's own that the source lacks ({})", extra.to_string());
  if (const GtidSet lost = source.binlog.purged.without(has); !lost.empty())
    fail(ErrorCode::source_log_unreadable, ErrorCause::log_purged,
         "The source has purged transactions that the replica lacks ({})", lost.to_string());
  // The files that it has no need of are not read, so what they hold without a GTID does no harm.
  const std::vector<LogFile>& files = source.binlog.files;
  DumpThread dump_thread = dump_from(*std::find_if(
      files.rbegin(), files.rend() - 1, [&has](const LogFile& file) { return has.contains(file.previous_gtids); }));
  dump_thread.unwanted = std::move(has);
  return dump_thread;
}

[[noreturn]] void fail_unknown(const DomainGtid& gtid) {
  fail(ErrorCode::source_log_unreadable, ErrorCause::unknown_start_gtid,
       "The replica asked to start after GTID {}, which is not in the source's log", gtid.to_string());
}

DumpThread::DomainStart domain_start(const DomainGtid& asked, const Binlog& log, bool ignores_duplicates) {
  const DomainGtid* applied = log.applied.find(asked.domain);
  const bool was_applied = applied != nullptr && *applied == asked;
  if (log.domains.has_reached(asked)) return {asked, false, was_applied};
  const DomainGtid* latest = log.domains.latest().find(asked.domain);
  if (latest == nullptr) return {asked, true};
  // The source applied that GTID without logging it, so the replica lacks only what the source has logged since.
  if (was_applied) return {{asked.domain, latest->server_id, std::min(latest->sequence, asked.sequence)}, false, true};
  // The replica may have had it by another path, so the source waits until it has that GTID too.
  if (!ignores_duplicates || latest->sequence >= asked.sequence) fail_unknown(asked);
  return {asked};
}

/// Whether the replica has all that was logged before the file.
bool starts_early_enough(const LogFile& file, const std::map<std::uint32_t, DumpThread::DomainStart>& starts) {
  return std::ranges::all_of(file.before.all(), [&](const DomainGtid& logged) {
    const auto start = starts.find(logged.domain);
    if (start == starts.end()) return false;
    const DomainGtid& asked = start->second.after;
    return asked.server_id != logged.server_id || asked.sequence > logged.sequence ||
           asked == *file.before.latest().find(logged.domain);
  });
}

/// The replica names the last GTID that it has in each domain, and is sent whatever the log has after that one.
DumpThread by_domains(const DomainRequest& request, const Binlog& log) {
  std::map<std::uint32_t, DumpThread::DomainStart> starts;
  for (const auto& [domain, asked] : request.position.by_domain)
    starts[domain] = domain_start(asked, log, request.ignores_duplicates);
  const auto file = std::find_if(log.files.rbegin(), log.files.rend(),
                                 [&](const LogFile& one) { return starts_early_enough(one, starts); });
  if (file == log.files.rend())
    fail(ErrorCode::source_log_unreadable, ErrorCause::log_purged,
         "The source has purged transactions that the replica lacks");
  for (const auto& [domain, latest] : file->before.latest().by_domain) {
    if (starts.at(domain).after == latest) starts.erase(domain);
  }
  DumpThread dump_thread = dump_from(*file);
  dump_thread.domains = std::move(starts);
  dump_thread.is_strict = request.is_strict;
  return dump_thread;
}

}  // namespace

DumpThread start_dump_thread(const DumpRequest& request, const Peer& source) {
  if (source.binlog.files.empty()) fail(ErrorCode::source_log_unreadable, "The source has no binary log");
  DumpThread dump_thread =
      std::visit(Overloaded{[&](const FileRequest& file) { return by_file(file, source.binlog); },
                            [&](const GtidSet& has) { return by_gtid_set(has, source); },
                            [&](const DomainRequest& domains) { return by_domains(domains, source.binlog); }},
                 request);
  dump_thread.resets = source.binlog.resets;
  return dump_thread;
}

bool has_more(const DumpThread& dump_thread, const Binlog& source) {
  return dump_thread.resets == source.resets &&
         (dump_thread.next_group < source.groups.size() || dump_thread.file < source.files.back().number);
}

bool is_before_start(DumpThread& dump_thread, const DomainGtid& gtid, const Binlog& source) {
  const auto found = dump_thread.domains.find(gtid.domain);
  if (found == dump_thread.domains.end()) return false;
  const DumpThread::DomainStart start = found->second;
  const DomainGtid* applied = source.applied.find(gtid.domain);
  if (start.is_unknown_here && applied != nullptr && *applied == start.after) {
    dump_thread.domains.erase(found);
    return false;
  }
  if (start.is_unknown_here && !source.domains.has_reached(start.after)) fail_unknown(start.after);
  if (gtid.server_id != start.after.server_id || gtid.sequence < start.after.sequence) return true;
  if (gtid.sequence > start.after.sequence && !start.may_be_missing && dump_thread.is_strict) fail_unknown(start.after);
  dump_thread.domains.erase(found);
  return gtid.sequence == start.after.sequence;
}

}  // namespace replsim
