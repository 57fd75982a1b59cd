#include "model/replication/mysqlbinlog_replay.hpp"

#include "model/exec/transaction.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

namespace {

using RowOutput = ReplayOptions::RowOutput;

const LogFile& file_named(const Instance& server, const Binlog& log, const std::string& name) {
  const LogName parsed = LogName::parse(name);
  const LogFile* file = parsed.base == log.base_name ? log.find_file(parsed.number) : nullptr;
  if (file == nullptr) throw Refusal(fmt::format("{} has no log file {}", server.name, name));
  return *file;
}

}  // namespace

class Replay::Rules final : public PlaybackRules {
 public:
  explicit Rules(Replay& replay) : replay_(replay), options_(replay.options_) {}

  bool keeps_ends(const Group& group) override {
    return replay_.policy_.is_on(Rule::mysqlbinlog_spares_transaction_ends) || is_wanted(group.database);
  }

  bool enter(Context& context, const Query& query, const sql::Statement& statement, std::size_t /*event*/) override {
    if (!controls_transaction(statement) && !is_wanted(query.database)) return false;
    if (query.is_thread_specific || !replay_.thread_) replay_.thread_ = query.variable(Variable::pseudo_thread_id);
    context.settings().set(Variable::pseudo_thread_id, *replay_.thread_);
    if (query.is_marked_alone && context.session.in_active_transaction())
      fail(ErrorCode::skip_replication_inside_transaction,
           "Cannot modify @@session.skip_replication inside a transaction");
    if (query.defines_database || query.database.empty() || query.database == replay_.last_used_) return true;
    if (!is_system_database(query.database)) context.database(query.database);
    context.session.database = replay_.last_used_ = query.database;
    return true;
  }

  std::optional<ObjectName> table_for(const Rows& rows, std::size_t /*event*/) override {
    return options_.rows == RowOutput::replayable && is_wanted(rows) ? std::optional(rows.table.name()) : std::nullopt;
  }

  std::optional<Condition> judge(const Query& /*query*/, const Condition& outcome, std::size_t /*event*/) override {
    return outcome.code == ErrorCode::none ? std::nullopt : std::optional(outcome);
  }
  bool tolerates_row(const Condition& /*error*/, std::size_t /*event*/) override { return false; }
  bool tolerates_statement(const Condition& /*error*/, std::size_t /*event*/) override { return false; }

  bool is_wanted(const std::string& database) const { return options_.database.value_or(database) == database; }
  bool is_wanted(const Rows& rows) const {
    return is_wanted(rows.table.name().database) || !replay_.policy_.is_on(Rule::mysqlbinlog_database_filters_rows);
  }

 private:
  Replay& replay_;
  const ReplayOptions& options_;
};

Replay::Replay(ServerId source, const Instance& server, const Binlog& log, ReplayOptions options)
    : source_(source),
      policy_(server.policy),
      options_(std::move(options)),
      groups_(log.groups),
      lost_(log.lost),
      binlog_statement_id_(server.globals.as<std::uint32_t>(Variable::server_id)),
      describes_format_(
          options_.rows == RowOutput::replayable &&
          (policy_.is_on(Rule::row_logging) || !policy_.is_on(Rule::no_format_description_for_5_0_logs))) {
  if (log.files.empty()) throw Refusal(fmt::format("{} has no binary log to replay", server.name));
  const LogFile& first = options_.files.empty() ? log.files.front() : file_named(server, log, options_.files.front());
  const LogFile& last = options_.files.empty() ? log.files.back() : file_named(server, log, options_.files.back());
  if (!options_.files.empty() && std::ssize(options_.files) != &last - &first + 1)
    not_modelled("a replay of log files that do not follow one another", {}, "name each from the first to the last");
  next_ = log.group_at(first, options_.start_position).value_or(log.end_of(first));
  end_ =
      (options_.stop_position ? log.group_at(last, *options_.stop_position) : std::nullopt).value_or(log.end_of(last));
  for (const LogFile& file : log.files) {
    if (!file.follows_rotation) starts_[file.first_group] = file.author.server_id;
  }
  keep_to_times();
}

Replay::Replay(const RealLog& log, ReplayOptions options)
    : policy_(log.policy),
      options_(std::move(options)),
      groups_(log.groups),
      starts_(log.starts),
      end_(log.groups.size()),
      binlog_statement_id_(log.server_id),
      describes_format_(options_.rows == RowOutput::replayable) {
  keep_to_times();
}

/// mysqlbinlog starts at the first event that is late enough and stops at the first that is too late, whatever the
/// times of the events after those.
void Replay::keep_to_times() {
  while (options_.start_time && next_ < end_ && groups_[next_]->began_at() < *options_.start_time) ++next_;
  for (std::size_t at = next_; options_.stop_time && at < end_; ++at) {
    if (groups_[at]->began_at() >= *options_.stop_time) end_ = at;
  }
}

const Event* Replay::reached() const {
  if (next_ >= end_ || groups_[next_]->events.empty()) return nullptr;
  return &groups_[next_]->events[playback_ ? playback_->event() : 0];
}

std::optional<std::uint32_t> Replay::server_id_for(const Group& group, const Policy& target) {
  if (policy_.is_on(Rule::server_id_per_session)) return group.server_id;
  if (!describes_format_ || target.is_on(Rule::binlog_statement_keeps_server_id)) return std::nullopt;
  if (std::ranges::any_of(group.events, [](const Event& event) { return event.rows() != nullptr; }))
    binlog_statement_id_ = group.server_id;
  return binlog_statement_id_;
}

/// Before the next group. A server takes a description with its own server_id for one of its own files, and ignores it.
bool Replay::loses_temporary_tables(const Instance& target) const {
  const auto start = starts_.find(next_);
  return start != starts_.end() && describes_format_ && target.policy.is_on(Rule::replayed_restart_drops_temporaries) &&
         start->second != target.globals.as<std::uint32_t>(Variable::server_id);
}

bool Replay::begin_group(Context& context, SessionLog& log, const Binlog& target) {
  const GroupPtr& group = groups_[next_];
  if (loses_temporary_tables(context.server)) drop_temporary_tables(context);
  if (lost_.contains(next_)) return false;
  const Gtid* gtid = group->gtid();
  if (gtid == nullptr ? options_.included.has_value()
                      : options_.excluded.contains(*gtid) || (options_.included && !options_.included->contains(*gtid)))
    return false;
  const auto needs_base64 = [this](const Event& event) {
    return event.rows() != nullptr && Rules(*this).is_wanted(*event.rows());
  };
  if (options_.rows == RowOutput::never && !policy_.is_on(Rule::base64_never_drops_rows) &&
      std::ranges::any_of(group->events, needs_base64))
    fail(ErrorCode::program_failed, "mysqlbinlog failed: --base64-output=NEVER cannot print a row event");
  if (gtid != nullptr && !options_.skips_gtids && target.executed.contains(*gtid)) return false;
  if (group->is_incident) {
    if (policy_.is_on(Rule::incident_stops_replay))
      fail(ErrorCode::parse_error, ErrorCause::incident_in_replay,
           "syntax error near 'RELOAD DATABASE', which mysqlbinlog prints for an incident event");
    return false;
  }
  log.commits().begin_relayed_group(
      {.server_id = server_id_for(*group, context.server.policy),
       .trail = {source_ ? std::optional(GroupRef{*source_, static_cast<std::uint32_t>(next_)}) : std::nullopt, 0,
                 true},
       .committed_at = context.server.world_time,
       .began_at = group->began_at(),
       .keeps_gtid = !options_.skips_gtids},
      group->id);
  playback_.emplace(group);
  return true;
}

Execution Replay::resume(Context& context, SessionLog& log, const Binlog& target) {
  const Policy& own = context.server.policy;
  if (describes_format_ && !own.is_on(Rule::row_logging))
    return Execution::ended(Condition{ErrorCode::parse_error,
                                      "syntax error near 'BINLOG', which opens the dump and is unknown to this release",
                                      {},
                                      ErrorCause::format_description_in_replay});
  if (own.product() != policy_.product() || policy_.number(Rule::log_generation) > own.number(Rule::newest_log_read))
    not_modelled(fmt::format("replaying a log of {} on {}", policy_.profile(), own.profile()));
  if (options_.skips_gtids && own.is_on(Rule::domain_gtids))
    return Execution::ended(
        Condition{ErrorCode::program_failed, "mysqlbinlog failed: this release's has no --skip-gtids"});
  if (options_.disables_log) context.settings().set(Variable::sql_log_bin, false);
  for (; next_ < end_; ++next_, playback_.reset()) {
    try {
      if (!playback_ && !begin_group(context, log, target)) continue;
    } catch (const SqlError& error) {
      return Execution::ended(own.shown(error.condition()));
    }
    Rules rules(*this);
    Execution run = playback_->resume(context, rules);
    if (!run.is_blocked()) log.end_relayed_group(run.is_done());
    if (!run.is_done()) return run;
  }
  return {};
}

}  // namespace replsim
