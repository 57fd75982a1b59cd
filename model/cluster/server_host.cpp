#include "model/cluster/server_host.hpp"

#include "model/base/text.hpp"
#include "model/cluster/administration.hpp"
#include "model/cluster/processes.hpp"
#include "model/cluster/status_tables.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/binlog_statement.hpp"

namespace replsim {

bool has_happened(const Server& server, const Awaited& awaited, SessionId session) {
  const std::string& subject = awaited.subject;
  switch (awaited.kind) {
    case Awaited::Kind::gtids: return server.binlog.executed.contains(parse_gtid_set(subject, server.instance.policy));
    case Awaited::Kind::domain_position: return server.binlog.applied.has_reached(DomainPosition::parse(subject));
    case Awaited::Kind::named_lock: {
      const auto lock = server.instance.named_locks.find(subject);
      return lock == server.instance.named_locks.end() || lock->second.first == session;
    }
    case Awaited::Kind::time: return false;  // it ends by its timeout
    case Awaited::Kind::log_position: break;
  }
  // FILE:POSITION, and on another line the channel, if one is meant.
  const std::string_view place = std::string_view(subject).substr(0, subject.find('\n'));
  const std::size_t colon = place.rfind(':');
  const LogPosition wanted{LogName::parse(place.substr(0, colon)).number,
                           static_cast<std::uint64_t>(parse_integer(place.substr(colon + 1)).value_or(0))};
  return std::ranges::all_of(server.channels, [&](const Channel& channel) {
    const bool is_meant = place.size() == subject.size() || same_word(channel.name, subject.substr(place.size() + 1));
    return !is_meant || !channel.applier.running || !channel.applier.position.is_before(wanted);
  });
}

bool ServerHost::has_happened(const Awaited& awaited, SessionId session) const {
  return replsim::has_happened(server_, awaited, session);
}

void ServerHost::administer(Context& context, const sql::Administration& statement) {
  replsim::administer(server_, network_, applier_home(), context, statement);
}

void ServerHost::rotate_log() { server_.rotate_log(network_); }

FramePtr ServerHost::play_events(Context& context, const sql::BinlogEvents& statement) {
  return binlog_statement_frame(context, statement);
}

bool ServerHost::is_applying() const {
  return std::ranges::any_of(server_.channels, [](const Channel& channel) { return channel.applier.running; });
}

std::size_t ServerHost::prepared_statements() const {
  std::size_t count = 0;
  for (const auto& entry : server_.connections) count += entry.second.session.prepared.size();
  return count;
}

std::string ServerHost::read_state(std::string_view variable) const {
  const Binlog& binlog = server_.binlog;
  if (variable == "gtid_executed") return binlog.executed.to_string(",\n");
  if (variable == "gtid_purged") return binlog.purged.to_string(",\n");
  if (variable == "gtid_replica_pos") return binlog.applied.to_string();
  if (variable == "gtid_binlog_pos") return binlog.domains.latest().to_string();
  if (variable == "gtid_binlog_state") return binlog.domains.to_string();
  return current_position(binlog.applied, binlog.domains,
                          server_.instance.globals.as<std::uint32_t>(Variable::server_id))
      .to_string();
}

void ServerHost::write_state(std::string_view variable, std::string_view value) {
  if (variable == "gtid_purged") return set_purged_gtids(trim(value));
  if (variable == "gtid_replica_pos") return set_applied_position(value);
  Binlog& binlog = server_.binlog;
  const std::vector<DomainGtid> gtids = parse_domain_gtids(value);
  if (binlog.files.empty() || !binlog.domains.all().empty())
    fail(ErrorCode::log_not_empty,
         "This operation is not allowed if any GTID has been logged to the binary log. Run RESET MASTER first");
  binlog.reset(1, server_.instance);
  DomainState before;
  for (const DomainGtid& gtid : gtids) before.add(gtid);
  binlog.start_after(before);
}

/// With a leading +, the set is added; without, it must include what is purged already.
void ServerHost::set_purged_gtids(std::string_view text) {
  Binlog& binlog = server_.binlog;
  const Policy& policy = server_.instance.policy;
  const bool can_add = policy.is_on(Rule::purged_gtids_can_be_added);
  const bool adds = can_add && text.starts_with('+');
  const std::optional<GtidSet> set = GtidSet::parse(text.substr(adds ? 1 : 0));
  if (!set || (set->has_tags() && !policy.is_on(Rule::tagged_gtids)))
    fail(ErrorCode::wrong_value_for_variable, "Variable 'gtid_purged' can't be set to the value of '{}'", text);
  if (!can_add && !binlog.executed.empty())
    fail(ErrorCode::gtid_purged_overlap, "@@GLOBAL.GTID_PURGED can only be set when @@GLOBAL.GTID_EXECUTED is empty.");
  if ((!adds && !set->contains(binlog.purged)) ||
      set->intersects(adds ? binlog.executed : binlog.executed.without(binlog.purged))) {
    fail(ErrorCode::gtid_purged_overlap,
         "@@GLOBAL.GTID_PURGED cannot be changed: the new set must extend it and not overlap with gtid_executed");
  }
  binlog.purged.add(*set);
  binlog.executed.add(*set);
}

void ServerHost::set_applied_position(std::string_view text) {
  check_appliers_are_stopped();
  const Settings& globals = server_.instance.globals;
  const DomainPosition position = DomainPosition::parse(text);
  for (const auto& [domain, logged] : server_.binlog.domains.latest().by_domain) {
    if (!globals.is_on(Variable::gtid_strict_mode) || logged.server_id != globals.number(Variable::server_id)) continue;
    const DomainGtid* given = position.find(domain);
    if (given == nullptr)
      fail(ErrorCode::position_lacks_domain, "The position lacks domain {}, in which the log has {}", domain,
           logged.to_string());
    if (given->sequence < logged.sequence)
      fail(ErrorCode::position_behind_log, "GTID {} conflicts with the log, which has the more recent {}",
           given->to_string(), logged.to_string());
  }
  server_.binlog.applied = position;
  for (const auto& entry : position.by_domain) server_.binlog.domains.count_past(entry.second);
}

void ServerHost::set_for_source(const std::string& name, const VariableInfo& variable, const Value& value) {
  Channel* channel = server_.find_channel(name);
  if (channel == nullptr) fail(ErrorCode::no_such_channel, "There is no master connection '{}'", name);
  if (channel->applier.running)
    fail(ErrorCode::replica_must_stop, "This operation cannot be performed as you have a running slave '{}'", name);
  if (variable.id == Variable::replica_skip_counter) {
    channel->own_skip_counter = static_cast<std::int64_t>(value.as_integer());
  } else {
    channel->own_filters[std::string(variable.name)] = value.to_string();
    channel->applier.filter = filter_of(*channel, server_.instance);
  }
}

std::vector<Fields> ServerHost::rows_of(std::string_view table) const { return status_rows(server_, network_, table); }

Fields ServerHost::status_variables(SessionId session) const { return status_counters(server_, network_, session); }

std::optional<std::string> ServerHost::gtid_position_at(std::string_view file, std::uint64_t offset) const {
  const Binlog& log = server_.binlog;
  const LogName name = LogName::parse(file);
  const LogFile* found = name.base == log.base_name ? log.find_file(name.number) : nullptr;
  const std::optional<std::size_t> end = found != nullptr ? log.group_at(*found, offset) : std::nullopt;
  if (!end) return std::nullopt;
  DomainPosition position = found->before.latest();
  for (std::size_t at = found->first_group; at < *end; ++at) {
    if (const DomainGtid* gtid = log.groups[at]->domain_gtid()) position.set(*gtid);
  }
  return position.to_string();
}

void ServerHost::check_appliers_are_stopped() const {
  if (is_applying())
    fail(ErrorCode::replica_must_stop,
         "This operation cannot be performed as you have a running replica; run STOP SLAVE first");
}

void ServerHost::check_gtid_mode(GtidMode mode) const {
  const Settings& globals = server_.instance.globals;
  if (std::abs(static_cast<int>(mode) - static_cast<int>(globals.gtid_mode())) > 1)
    fail(ErrorCode::gtid_mode_step, "The value of @@GLOBAL.GTID_MODE can only be changed one step at a time");
  if (mode == GtidMode::on && globals.number(Variable::enforce_gtid_consistency) != 1)
    fail(ErrorCode::gtid_mode_needs_consistency,
         "SET @@GLOBAL.GTID_MODE = ON is not allowed because ENFORCE_GTID_CONSISTENCY is not ON.");
  if (mode == GtidMode::off &&
      std::ranges::count(server_.channels, sql::Positioning::auto_position, &Channel::positioning) > 0)
    fail(ErrorCode::gtid_mode_needs_consistency,
         "SET @@GLOBAL.GTID_MODE = OFF is not allowed because a channel uses auto-positioning.");
}

void ServerHost::check_setting(const VariableInfo& variable, const Settings& changed, bool is_global) const {
  const Policy& policy = server_.instance.policy;
  if (variable.id == Variable::gtid_mode) check_gtid_mode(changed.gtid_mode());
  if (variable.id == Variable::gtid_seq_no && changed.is_on(variable.id))
    check_sequence(server_.instance, server_.binlog, changed.as<std::uint32_t>(Variable::gtid_domain_id),
                   changed.as<std::uint64_t>(variable.id));
  if (variable.id == Variable::binlog_format && is_global && is_applying() &&
      policy.is_on(Rule::format_fixed_while_applying))
    fail(ErrorCode::format_with_running_applier,
         "Changing @@global.binlog_format is disallowed while an applier is running.");
  const bool is_skip = variable.id == Variable::replica_skip_counter;
  if (is_skip && changed.is_on(variable.id) && changed.gtid_mode() == GtidMode::on &&
      policy.is_on(Rule::skip_counter_refused_under_gtids))
    fail(ErrorCode::skip_counter_with_gtids,
         "sql_slave_skip_counter can not be set when the server is running with @@GLOBAL.GTID_MODE = ON.");
  const bool is_filter = variable.domain == VariableInfo::Domain::list;
  const bool needs_stop = policy.is_on(Rule::changes_need_both_threads_stopped);
  if (is_filter && !needs_stop)
    fail(ErrorCode::unknown_variable, "Unknown system variable '{}'; use CHANGE REPLICATION FILTER", variable.name);
  if (is_global && policy.is_on(Rule::domain_gtids) &&
      (variable.id == Variable::parallel_workers || variable.id == Variable::parallel_mode))
    check_appliers_are_stopped();
  if (needs_stop && (is_skip || is_filter || variable.id == Variable::replicate_marked_events)) {
    if (server_.channels.size() > 1)
      not_modelled(fmt::format("setting {} on a server with several sources", variable.name), {},
                   "first SET default_master_connection to the one that is meant");
    check_appliers_are_stopped();
  }
}

}  // namespace replsim
