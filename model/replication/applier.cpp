#include "model/replication/applier.hpp"

#include "model/base/text.hpp"
#include "model/exec/node.hpp"
#include "model/exec/statement.hpp"
#include "model/replication/row_applier.hpp"
#include "model/sql/parse.hpp"

namespace replsim {
namespace {

/// So that SYSDATE() and the like show that a replica runs later than its source.
constexpr Microseconds replication_delay = one_second;

/// The events that the skip counter sees in a group.
std::int64_t event_count(const Group& group) {
  std::int64_t count = group.ending == Group::Ending::none ? 1 : 3;  // the GTID, and BEGIN and COMMIT
  for (const Event& event : group.events) {
    const Query* query = event.query();
    if (query == nullptr) {
      count += 2;  // with its table map
      continue;
    }
    const Inputs& inputs = query->inputs;
    count += 1 + std::ssize(inputs.user_variables) + (inputs.insert_id ? 1 : 0) + (inputs.last_insert_id ? 1 : 0) +
             (inputs.random ? 1 : 0);
  }
  return count;
}

void adopt_context(Session& session, const Query& query) {
  Settings& settings = session.settings;
  session.database = query.database;
  for (const Variable variable : logged_variables) settings.set(variable, query.variable(variable));
  settings.set(Variable::timestamp, query.time);
  settings.set(Variable::insert_id, query.inputs.insert_id.value_or(0));
  if (query.inputs.last_insert_id) settings.set(Variable::last_insert_id, *query.inputs.last_insert_id);
  if (query.inputs.random) {
    settings.set(Variable::rand_seed1, query.inputs.random->seed1);
    settings.set(Variable::rand_seed2, query.inputs.random->seed2);
  }
  for (const auto& [name, value] : query.inputs.user_variables) write_user_variable(session, name, value);
}

class GroupApplier {
 public:
  GroupApplier(Channel& channel, Context& context)
      : channel_(channel), context_(context), group_(channel.relay_log.front()) {}

  /// Returns whether the whole group was applied.
  bool run() {
    if (group_->ending != Group::Ending::none) begin_transaction(context_, {});
    for (at_ = 0; at_ < group_->events.size(); ++at_) {
      const Event& event = group_->events[at_];
      start_step(context_.session, {event.step, event.query() != nullptr ? Route::statement_event : Route::row_event});
      if (const std::optional<Condition> error =
              event.query() != nullptr ? apply_query(*event.query()) : apply_row_statement()) {
        channel_.stop = Incident{Incident::Kind::stopped, *error, group_, at_};
        // What the group has logged so far does not count: it will be tried again.
        channel_.log.must_log_rollback = channel_.log.must_log_rollback && !group_->gtid;
        roll_back(context_);
        return false;
      }
    }
    context_.session.cause.step = group_->ended_at;
    end_transaction(context_, {group_->ending != Group::Ending::rollback});
    return true;
  }

 private:
  bool skips(const Condition& error) {
    const bool skipped = skips_error(context_.server.globals, error.code);
    if (skipped) channel_.incidents.push_back({Incident::Kind::skipped_error, error, group_, at_});
    return skipped;
  }

  /// A statement must end as it did on the source: with the same error, or none.
  std::optional<Condition> apply_query(const Query& query) {
    adopt_context(context_.session, query);
    FrameStack stack;
    stack.push(statement_frame(sql::parse(query.text, context_.dialect())));
    const Condition outcome = stack.run(context_).value_or(Condition{});
    if (outcome.code == query.error || (outcome.code != ErrorCode::none && skips(outcome))) return std::nullopt;
    if (query.error == ErrorCode::none) return outcome;
    if (skips_error(context_.server.globals, query.error)) return std::nullopt;
    return Condition{ErrorCode::inconsistent_error,
                     fmt::format("The statement ended with error {} on the source, but with {} on the replica",
                                 static_cast<int>(query.error),
                                 outcome.code == ErrorCode::none ? "none" : std::to_string(outcome.number()))};
  }

  /// The row events of one statement are applied as one statement. Leaves `at_` on the last one that it reached.
  std::optional<Condition> apply_row_statement() {
    const std::span<const Event> rest = std::span(group_->events).subspan(at_);
    const auto end = std::find_if(rest.begin() + 1, rest.end(), [](const Event& event) {
      return event.rows() == nullptr || event.rows()->starts_statement;
    });
    const std::span<const Event> events(rest.begin(), end);
    const std::size_t first = at_;
    context_.settings().set(Variable::timestamp, group_->time);
    StatementBracket bracket;
    bracket.open(context_, Strictness::lenient);
    try {
      open_tables_for(context_, events);
      for (std::size_t index = 0; index < events.size(); ++index) {
        at_ = first + index;
        apply_rows(context_, *events[index].rows(), [this](const Condition& error) { return tolerates(error); });
      }
    } catch (const SqlError& error) {
      bracket.close(context_, false);
      if (!skips(error.condition())) return error.condition();
      at_ = first + events.size() - 1;
    }
    bracket.close(context_, true);
    return std::nullopt;
  }

  bool tolerates(const Condition& error) {
    const bool idempotent = context_.server.globals.is_on(Variable::replica_exec_mode);
    if (idempotent) channel_.incidents.push_back({Incident::Kind::skipped_as_idempotent, error, group_, at_});
    return idempotent || skips(error);
  }

  Channel& channel_;
  Context& context_;
  GroupPtr group_;
  std::size_t at_ = 0;
};

/// The counter counts events, but a group is never cut in two. It has no effect on groups with a GTID.
bool skip_by_counter(Channel& channel) {
  const GroupPtr& group = channel.relay_log.front();
  if (channel.events_to_skip <= 0 || group->gtid) return false;
  channel.events_to_skip -= event_count(*group);
  channel.incidents.push_back({Incident::Kind::skipped_by_counter, {}, group});
  return true;
}

}  // namespace

bool skips_error(const Settings& globals, ErrorCode code) {
  static constexpr std::array ddl_exist_errors{1007, 1008, 1050, 1051, 1054, 1060, 1061, 1068, 1091, 1146};
  const std::string list = globals.text("replica_skip_errors");
  return std::ranges::any_of(split(list, ','), [code](std::string_view item) {
    return same_word(trim(item), "all") || parse_integer(trim(item)) == static_cast<int>(code) ||
           (same_word(trim(item), "ddl_exist_errors") &&
            std::ranges::count(ddl_exist_errors, static_cast<int>(code)) > 0);
  });
}

void start_applier(Channel& channel, Instance& server) {
  channel.events_to_skip = server.globals.number(Variable::replica_skip_counter);
  server.globals.set(Variable::replica_skip_counter, 0);
  Settings& settings = channel.session.settings;
  settings = server.globals;
  settings.set(Variable::autocommit, true);
  settings.set(Variable::sql_log_bin, server.globals.is_on(Variable::log_replica_updates));
  channel.session.is_applier = true;
  channel.session.user_variables.clear();
  channel.applying = true;
  channel.stop.reset();
}

void apply_next_group(Channel& channel, Instance& server, Binlog& binlog, Host& host) {
  const GroupPtr group = channel.relay_log.front();
  server.clock = std::max(server.clock, group->time + replication_delay);
  const bool already_applied = group->gtid && binlog.executed.contains(*group->gtid);
  if (!already_applied && !skip_by_counter(channel)) {
    Logger logger(server, channel.session, channel.log, binlog);
    Context context{server, channel.session, server.store.transaction(channel.session.id), logger, host};
    channel.log.relayed = {group->gtid, group->server_id};
    channel.applying = GroupApplier(channel, context).run();
    if (!channel.applying) return;
    logger.finish_relayed_group();
  }
  channel.relay_log.pop_front();
}

}  // namespace replsim
