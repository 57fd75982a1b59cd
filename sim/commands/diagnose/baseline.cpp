#include "sim/commands/diagnose/baseline.hpp"

#include <algorithm>

#include "model/sql/parse.hpp"
#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

World with_data(World world, const Store& data) {
  for (const ServerId id : {model_source, model_replica, model_twin}) world.put_data(id, data);
  return world;
}

/// The statement that removes what a CREATE TABLE or CREATE DATABASE makes.
std::optional<std::string> drop_for(const Group& group, const Instance& server) {
  const Query& query = *group.events.front().query();
  const sql::StatementPtr statement = sql::parse(query.text, server.policy.dialect());
  const auto* definition = statement->as<sql::DefinitionPtr>();
  if (definition == nullptr) return std::nullopt;
  if (const auto* create = std::get_if<sql::CreateDatabase>(&(*definition)->node))
    return "DROP DATABASE " + quote_identifier(create->name);
  const auto* create = std::get_if<sql::CreateTable>(&(*definition)->node);
  if (create == nullptr) return std::nullopt;
  return "DROP TABLE " +
         quoted({create->name.database.empty() ? query.database : create->name.database, create->name.name});
}

/// A schema may have been dumped after some of the log. What the log creates is then left to it, and a log that alters
/// a table into what the schema already has can be used only after that.
class SchemaFitter {
 public:
  SchemaFitter(World start, const ServerLog& log, std::size_t end) : start_(std::move(start)) {
    log.read(
        0, [&](std::size_t at) { return at < end && log[at].has_ddl; }, keep_no_rows,
        [this](std::size_t at, LoggedGroup& logged) {
          if (!logged.group.events.empty()) definitions_.emplace_back(at, std::move(logged.group));
        });
  }

  Baseline fit() const {
    Baseline fitted{start_};
    SchemaFollower follower(start_);
    std::vector<std::string> drops{"SET sql_log_bin = 0, foreign_key_checks = 0"};
    for (auto next = definitions_.begin(); next != definitions_.end(); ++next) {
      const ErrorCode error = follower.follow(next->second);
      const bool exists = error == ErrorCode::table_exists || error == ErrorCode::database_exists;
      const std::optional<std::string> drop = exists ? try_drop_for(next->second, follower.server()) : std::nullopt;
      if (drop && std::ranges::count(drops, *drop) == 0) {
        drops.push_back(*drop);
      } else if (exists || is_one_of_done(error)) {
        drops.resize(1);
        fitted.first = next->first + 1;
      } else {
        continue;
      }
      fitted.world = start_;
      run_statements(fitted.world, model_source, drops);
      follower = follower_through(fitted, next->first);
    }
    fitted.world = with_data(start_, store_of(fitted.world, model_source));
    return fitted;
  }

 private:
  /// The errors of an ALTER TABLE whose work has been done already.
  static bool is_one_of_done(ErrorCode error) {
    using enum ErrorCode;
    return error == duplicate_column || error == duplicate_key_name || error == cannot_drop_column_or_key ||
           error == unknown_column;
  }

  static std::optional<std::string> try_drop_for(const Group& group, const Instance& server) {
    try {
      return drop_for(group, server);
    } catch (const Refusal&) {
      return std::nullopt;
    }
  }

  SchemaFollower follower_through(const Baseline& from, std::size_t last) const {
    SchemaFollower follower(from.world);
    for (const auto& [at, group] : definitions_) {
      if (from.first <= at && at <= last) follower.follow(group);
    }
    return follower;
  }

  World start_;
  std::vector<std::pair<std::size_t, Group>> definitions_;
};

/// The first of those transactions of a log that may have changed a table of the store.
std::optional<LogCoordinates> first_to_touch(const ServerLog& log, const std::set<std::size_t>& indexes,
                                             const Store& store, const ReplicaFilter& filter) {
  std::optional<LogCoordinates> found;
  log.read(
      0, [&](std::size_t at) { return !found && indexes.contains(at); }, keep_first_row,
      [&](std::size_t at, const LoggedGroup& logged) {
        if (!tables_named_by(logged.group, store).empty() && !is_filtered(logged.group, filter, store))
          found = log.start_of(at);
      });
  return found;
}

}  // namespace

ErrorCode SchemaFollower::follow(const Group& group) {
  Group statements = group;
  std::erase_if(statements.events, [](const Event& event) { return event.rows() != nullptr; });
  World before = world_;
  try {
    const std::vector<UnappliedEvent> failures =
        world_.apply_outside(model_source, {playable(std::move(statements), 0), group.time, true, true});
    return failures.empty() ? ErrorCode::none : failures.front().error.code;
  } catch (const Refusal&) {  // which the replay meets again, and reports
    world_ = std::move(before);
    return ErrorCode::none;
  }
}

const Store& Baselines::data(const World& servers, bool with_rows) {
  const auto [entry, is_new] = loaded_.try_emplace(with_rows, store_of(servers, model_source));
  if (is_new && evidence_.dump)
    entry->second = evidence_.dump->load(servers.server(model_source).configuration, with_rows, doubts_);
  return entry->second;
}

std::string Baselines::why_no_rows(const GivenLink& link, const Lineup& lineup, const World& servers) {
  if (!evidence_.dump) return "no dump or schema was given";
  const std::string& name = evidence_.dump->name;
  if (!evidence_.dump->why_no_rows.empty()) return name + ' ' + evidence_.dump->why_no_rows;
  if (!link.source->after_dump)
    return fmt::format("the logs of {} do not show when {} was taken", link.source->name, name);
  const std::size_t first = *link.source->after_dump;
  if (first > lineup.applied_end)
    return fmt::format("{} was taken at a point that {} has not reached", name, link.replica->name);
  std::set<std::size_t> locals;
  for (const Lineup::Local& local : lineup.locals) {
    if (local.before < first && link.originals[local.index] == no_match) locals.insert(local.index);
  }
  if (const auto early = first_to_touch(link.replica->log, locals, data(servers, false), replica_filter(servers)))
    return fmt::format("{} made a write of its own, at {}, before {} was taken", link.replica->name, early->to_string(),
                       name);
  if (const auto early =
          first_to_touch(link.source->log, {lineup.skipped.begin(), std::ranges::lower_bound(lineup.skipped, first)},
                         data(servers, false), replica_filter(servers)))
    return fmt::format("{} has not logged the transaction at {}, from before {} was taken", link.replica->name,
                       early->to_string(), name);
  return "";
}

Baseline Baselines::for_link(const GivenLink& link, const Lineup& lineup) {
  const World servers = model_servers(link, overrides_);
  const std::string why = why_no_rows(link, lineup, servers);
  if (why.empty()) return {with_data(servers, data(servers, true)), link.source->after_dump.value(), true};
  doubts_.push_back(why + ", so only the rows that the logs show could be compared");
  return SchemaFitter(with_data(servers, data(servers, false)), link.source->log, lineup.applied_end).fit();
}

}  // namespace replsim::incident
