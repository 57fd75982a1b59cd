#include "sim/commands/failover/transaction_origins.hpp"

#include "model/base/text.hpp"

namespace replsim {

TransactionOrigins::TransactionOrigins(const Fleet& fleet)
    : fleet_(fleet), histories_(gtid_histories_of(fleet, Assumption::logs_kept)) {
  GtidSet known;
  for (ServerId id = 0; id < fleet.size(); ++id) {
    known.add(histories_[id].executed);
    known.add(histories_[id].pending);
    if (id == Fleet::old_source || fleet[id].upstream != Fleet::old_source) continue;
    inherited_.add(histories_[id].pending);
    if (const std::optional<SourceLink>& link = fleet[id].link) inherited_.add(link->retrieved);
  }
  inherited_.add(made_by(known, Fleet::old_source));
  inherited_.add(histories_.front().executed.empty() ? shared_by_direct_replicas() : histories_.front().executed);
  inherited_ = inherited_.within(known);
  errant_ = known.without(inherited_);
  for (const Member& member : fleet.members) {
    for (const SourceLink& other : member.links) {
      errant_ = errant_.without(made_by(known, other.source_uuid, other.source_id)).without(other.retrieved);
    }
  }
}

/// A replica that has any of the source's own has been through all that came before them.
GtidSet TransactionOrigins::shared_by_direct_replicas() const {
  std::optional<GtidSet> shared;
  for (const bool needs_own : {true, false}) {
    for (ServerId id = 1; id < fleet_.size(); ++id) {
      const GtidSet& executed = histories_[id].executed;
      if (fleet_[id].link && fleet_[id].upstream == Fleet::old_source &&
          (!needs_own || !made_by(executed, Fleet::old_source).empty()))
        shared = shared ? shared->within(executed) : executed;
    }
    if (shared) break;
  }
  return shared.value_or(GtidSet{});
}

GtidSet TransactionOrigins::made_by(const GtidSet& set, const std::string& uuid, std::uint32_t server_id) const {
  if (fleet_.is_mariadb()) return set.made_by(maker_of(server_id));
  return uuid.empty() ? GtidSet{} : set.made_by(uuid);
}

GtidSet TransactionOrigins::made_by(const GtidSet& set, ServerId id) const {
  return made_by(set, fleet_[id].uuid, fleet_[id].server_id.value_or(0));
}

Transactions TransactionOrigins::describe(const GtidSet& set) const {
  if (!fleet_.is_mariadb() || set.empty()) return {set.to_string(), set.count()};
  std::vector<std::string> parts;
  for (const GtidRange& range : set.ranges()) {
    const DomainGtid last = last_of(range);
    const DomainGtid first{last.domain, last.server_id, static_cast<std::uint64_t>(range.first)};
    parts.push_back((first == last         ? ""
                     : first.sequence == 1 ? "up to "
                                           : first.to_string() + " to ") +
                    last.to_string());
  }
  return {join(parts, ", "), std::nullopt};
}

std::vector<ErrantTransactions> TransactionOrigins::describe_errant(const FleetLogs& logs) const {
  std::vector<ErrantTransactions> all;
  GtidSet rest = errant_;
  const auto add = [&](const GtidSet& part, const std::string& maker) {
    if (part.empty()) return;
    ErrantTransactions& own = all.emplace_back(ErrantTransactions{describe(part), maker, {}, logs.describe(part)});
    for (ServerId id = 0; id < fleet_.size(); ++id) {
      if (part.intersects(histories_[id].executed)) own.holders.push_back(fleet_[id].name);
    }
    rest = rest.without(part);
  };
  for (ServerId id = 1; id < fleet_.size(); ++id)
    add(made_by(rest, id).within(histories_[id].executed), fleet_[id].name);
  for (ServerId id = 1; id < fleet_.size(); ++id) add(made_by(rest, id), fleet_[id].name);
  add(GtidSet(rest), "");
  return all;
}

std::vector<std::string> TransactionOrigins::notes() const {
  std::vector<std::string> notes;
  const std::string& source = fleet_.source().name;
  const GtidSet& shown = histories_.front().executed;
  const GtidSet own = made_by(inherited_, Fleet::old_source);
  if (const GtidSet earlier = inherited_.without(own); !earlier.empty() && !own.empty() && unknowns().empty())
    notes.push_back(fmt::format("Not errant: {} that {}, and so are the history of earlier sources.",
                                describe(earlier).phrase(),
                                shown.empty() ? "its replicas share, or had from " + source : source + " has too"));
  if (const GtidSet beyond = own.without(shown); !beyond.empty() && !shown.empty())
    notes.push_back(
        fmt::format("Replicas that are not connected have {} of {}'s own that it lacks. Either its status was "
                    "collected before theirs, or it has lost them and will use their GTIDs again.",
                    describe(beyond).phrase(), source));
  if (fleet_.is_mariadb() && shown.empty() && !errant_.empty())
    notes.emplace_back(
        "If a replica was once the source, and no other server's binary log goes back that far, its writes from that "
        "time look errant too.");
  return notes;
}

std::vector<Unknown> TransactionOrigins::unknowns() const {
  if (!histories_.front().executed.empty()) return {};
  std::vector<Unknown> unknowns;
  const auto add = [&](const GtidSet& set, std::string_view question) {
    if (set.empty()) return;
    unknowns.push_back({fleet_.source().name, fmt::format("whether it had {}, {}", describe(set).phrase(), question),
                        fleet_.is_mariadb() ? "SELECT @@GLOBAL.gtid_binlog_state;" : "SELECT @@GLOBAL.gtid_executed;"});
  };
  GtidSet spanned;
  const std::vector<GtidRange> ranges = made_by(inherited_, Fleet::old_source).ranges();
  for (std::size_t at = 1; at < ranges.size(); ++at) {
    if (ranges[at - 1].source == ranges[at].source)
      spanned.add({ranges[at].source, ranges[at - 1].last, ranges[at].first});
  }
  add(spanned.without(inherited_), "which are a gap in what every replica has");
  const auto is_direct = [](const Member& member) { return member.link && member.upstream == Fleet::old_source; };
  if (std::ranges::count_if(fleet_.members, is_direct) == 1 && is_direct(fleet_[1]))
    add(made_by(inherited_, 1),
        fmt::format("which {} made, as an earlier source or else as errant writes", fleet_[1].name));
  return unknowns;
}

}  // namespace replsim
