#include "model/replication/replay.hpp"

#include "model/policy/rules.hpp"

namespace replsim {

using RowOutput = ReplayOptions::RowOutput;

class Replay::Rules final : public PlaybackRules {
 public:
  explicit Rules(Replay& replay) : replay_(replay), options_(replay.options_) {}

  bool enter(Context& context, const Query& query, const sql::Statement& statement, std::size_t /*event*/) override {
    if (!controls_transaction(statement) && !is_wanted(query.database)) return false;
    if (query.defines_database || query.database.empty() || query.database == replay_.last_used_) return true;
    context.database(query.database);
    context.session.database = replay_.last_used_ = query.database;
    return true;
  }

  std::optional<ObjectName> table_for(const Rows& rows, std::size_t /*event*/) override {
    return options_.rows == RowOutput::replayable && is_wanted(rows.table->name.database)
               ? std::optional(rows.table->name)
               : std::nullopt;
  }

  std::optional<Condition> judge(const Query& /*query*/, const Condition& outcome, std::size_t /*event*/) override {
    return outcome.code == ErrorCode::none ? std::nullopt : std::optional(outcome);
  }
  bool tolerates_row(const Condition& /*error*/, std::size_t /*event*/) override { return false; }
  bool tolerates_statement(const Condition& /*error*/, std::size_t /*event*/) override { return false; }

  bool is_wanted(const std::string& database) const { return options_.database.value_or(database) == database; }

 private:
  Replay& replay_;
  const ReplayOptions& options_;
};

Replay::Replay(ServerId source, const Instance& server, const Binlog& log, ReplayOptions options)
    : source_(source), policy_(server.policy), options_(std::move(options)), groups_(log.groups) {
  if (log.files.empty()) throw Refusal(fmt::format("{} has no binary log to replay", server.name));
  next_ = log.group_at(log.files.front(), options_.start_position).value_or(log.end_of(log.files.front()));
  end_ = options_.stop_position ? log.group_at(log.files.back(), *options_.stop_position).value_or(groups_.size())
                                : groups_.size();
}

const Event* Replay::reached() const {
  if (next_ >= end_ || groups_[next_]->events.empty()) return nullptr;
  return &groups_[next_]->events[playback_ ? playback_->event() : 0];
}

bool Replay::begin_group(Context& context, Logger& logger, const Binlog& target) {
  const GroupPtr& group = groups_[next_];
  const Gtid* gtid = group->gtid();
  if (gtid == nullptr ? options_.included.has_value()
                      : options_.excluded.contains(*gtid) || (options_.included && !options_.included->contains(*gtid)))
    return false;
  const auto needs_base64 = [this](const Event& event) {
    return event.rows() != nullptr && Rules(*this).is_wanted(event.rows()->table->name.database);
  };
  if (options_.rows == RowOutput::never && !policy_.is_on(Rule::base64_never_drops_rows) &&
      std::ranges::any_of(group->events, needs_base64))
    fail(ErrorCode::program_failed, "mysqlbinlog failed: --base64-output=NEVER cannot print a row event");
  if (gtid != nullptr && !options_.skips_gtids && target.executed.contains(*gtid)) return false;
  const bool keeps_id = policy_.is_on(Rule::server_id_per_session);
  logger.begin_relayed_group({keeps_id ? std::optional(group->server_id) : std::nullopt,
                              {GroupRef{source_, static_cast<std::uint32_t>(next_)}, 0, true},
                              context.server.world_time,
                              !options_.skips_gtids},
                             group->id);
  playback_.emplace(group);
  return true;
}

std::optional<Condition> Replay::resume(Context& context, Logger& logger, const Binlog& target) {
  const Policy& own = context.server.policy;
  if (own.is_on(Rule::domain_gtids) != policy_.is_on(Rule::domain_gtids) ||
      policy_.number(Rule::log_generation) > own.number(Rule::log_generation))
    not_modelled(fmt::format("replaying a log of {} on {}", policy_.profile(), own.profile()));
  if (options_.skips_gtids && own.is_on(Rule::domain_gtids))
    return Condition{ErrorCode::program_failed, "mysqlbinlog failed: this release's has no --skip-gtids"};
  if (options_.disables_log) context.settings().set(Variable::sql_log_bin, false);
  for (; next_ < end_; ++next_, playback_.reset()) {
    try {
      if (!playback_ && !begin_group(context, logger, target)) continue;
    } catch (const SqlError& error) {
      return own.shown(error.condition());
    }
    Rules rules(*this);
    std::optional<Condition> error = playback_->resume(context, rules);
    logger.end_relayed_group(!error);
    if (error) return error;
  }
  return std::nullopt;
}

}  // namespace replsim
