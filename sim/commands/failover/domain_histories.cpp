// MariaDB shows only positions, so its history is rebuilt from milestones: the GTIDs that any server mentions. Each
// stands for its server's transactions in its domain since the milestone before.

#include "sim/commands/failover/gtid_histories.hpp"

namespace replsim {
namespace {

struct Milestone {
  DomainGtid gtid;
  bool is_local = false;  // written on a replica, beside the stream that it was following
  GtidSet stands_for;

  Group group() const { return {.id = gtid, .server_id = gtid.server_id, .stands_for = stands_for}; }
};

DomainState state_of(std::vector<DomainGtid> gtids) {
  std::ranges::stable_sort(gtids, {}, &DomainGtid::sequence);
  DomainState state;
  for (const DomainGtid& gtid : gtids) state.add(gtid);
  return state;
}

std::vector<DomainGtid> gtids_of(const DomainPosition& position) {
  std::vector<DomainGtid> gtids;
  gtids.reserve(position.by_domain.size());
  for (const auto& entry : position.by_domain) gtids.push_back(entry.second);
  return gtids;
}

DomainPosition applied_of(const Member& member) {
  return member.domains.applied.value_or(member.link ? member.link->received : DomainPosition{});
}

DomainState logged_of(const Member& member) {
  std::vector<DomainGtid> gtids = gtids_of(member.domains.latest.value_or(DomainPosition{}));
  if (member.domains.logged) gtids.insert(gtids.end(), member.domains.logged->begin(), member.domains.logged->end());
  return state_of(std::move(gtids));
}

/// A relay's own write is in its replicas' positions like any other, and only the primary's log state shows that it
/// never came from there.
bool is_local_to_dead_relay(const Fleet& fleet, const DomainGtid& gtid) {
  const auto followed_its_maker = [&gtid](const Member& member) {
    return member.is_orphan() && member.link && member.link->source_id == gtid.server_id;
  };
  return fleet.source().domains.logged && !logged_of(fleet.source()).has_reached(gtid) &&
         std::ranges::any_of(fleet.members, followed_its_maker);
}

class Milestones {
 public:
  explicit Milestones(const Fleet& fleet) {
    for (ServerId id = 0; id < fleet.size(); ++id) collect(fleet, id);
    add_rivals();
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> reached;
    for (const auto& [gtid, is_local] : found_) {
      if (gtid.sequence == 0) continue;
      Milestone& milestone = all.emplace_back(Milestone{gtid, is_local});
      milestone.stands_for.add(
          range_of(gtid, std::exchange(reached[{gtid.domain, gtid.server_id}], gtid.sequence) + 1));
    }
    // A local write takes the next number, and so is logged before the stream's transaction with the same one.
    std::ranges::stable_sort(all, {}, [](const Milestone& one) { return std::pair{one.gtid.sequence, !one.is_local}; });
  }

  std::vector<Milestone> all;  // in the order of logs

 private:
  void add(const DomainGtid& gtid, bool is_local) { found_.try_emplace(gtid, true).first->second &= is_local; }

  /// What is in the old source's log, or has come from it, is not local.
  void collect(const Fleet& fleet, ServerId id) {
    const Member& member = fleet[id];
    const DomainPosition applied = applied_of(member);
    const auto may_be_local = [&](const DomainGtid& gtid) {
      if (id == Fleet::old_source || gtid.server_id == fleet.source().server_id) return false;
      if (is_local_to_dead_relay(fleet, gtid)) return true;
      const DomainGtid* position = applied.find(gtid.domain);
      if (position == nullptr || position->sequence < gtid.sequence || gtid.server_id == member.server_id) return true;
      for (ServerId up = member.upstream; up != Fleet::old_source; up = fleet[up].upstream) {
        if (gtid.server_id == fleet[up].server_id) return true;
      }
      return false;
    };
    for (const std::vector<DomainGtid>& gtids :
         {logged_of(member).all(), gtids_of(applied), gtids_of(member.domains.first_logged),
          member.domains.before.value_or(std::vector<DomainGtid>{})}) {
      for (const DomainGtid& gtid : gtids) add(gtid, may_be_local(gtid));
    }
    if (!member.link) return;
    for (const DomainGtid& gtid : gtids_of(member.link->received))
      add(gtid, (member.upstream != Fleet::old_source || member.is_orphan()) && may_be_local(gtid));
  }

  /// The stream's transaction that has a local write's number is the one that gtid_strict_mode stops at.
  void add_rivals() {
    for (const auto& [local, is_local] : std::map(found_)) {
      const DomainGtid* next = nullptr;
      for (const auto& [other, is_local_too] : found_) {
        if (is_local && !is_local_too && other.domain == local.domain && other.sequence >= local.sequence &&
            (next == nullptr || other.sequence < next->sequence))
          next = &other;
      }
      if (next != nullptr) found_.emplace(DomainGtid{local.domain, next->server_id, local.sequence}, false);
    }
  }

  std::map<DomainGtid, bool> found_;  // and whether it is local
};

/// Whether a server at that position has been through it.
bool has_passed(const DomainPosition& position, const Milestone& milestone) {
  const DomainGtid* own = position.find(milestone.gtid.domain);
  if (own == nullptr) return false;
  return own->server_id == milestone.gtid.server_id ? own->sequence >= milestone.gtid.sequence
                                                    : !milestone.is_local && own->sequence > milestone.gtid.sequence;
}

class HistoryBuilder {
 public:
  HistoryBuilder(const Member& member, Assumption assumption)
      : member_(member), assumption_(assumption), logged_(logged_of(member)), stream_(applied_of(member)) {
    gtids_.log.applied = stream_;
    gtids_.logs_updates = logs_updates(member, assumption);
    if (member.link) return;
    for (const DomainGtid& gtid : gtids_of(logged_.latest())) stream_.set(gtid);
  }

  GtidHistory build(std::span<const Milestone> milestones) && {
    std::vector<const Milestone*> logged;
    for (const Milestone& milestone : milestones) {
      if (has(milestone)) {
        gtids_.executed.add(milestone.stands_for);
        if (was_logged(milestone)) logged.push_back(&milestone);
      } else if (member_.link && !member_.link->is_drained() && has_passed(member_.link->received, milestone) &&
                 !has_passed(stream_, milestone)) {
        gtids_.pending.add(milestone.stands_for);
        gtids_.relay_log.push_back(milestone.group());
      }
    }
    if (const std::optional<DomainPosition>& latest = member_.domains.latest)
      std::stable_partition(logged.begin(), logged.end(), [&latest](const Milestone* one) {
        return latest->find(one->gtid.domain) == nullptr || *latest->find(one->gtid.domain) != one->gtid;
      });
    write_log(logged);
    return std::move(gtids_);
  }

 private:
  /// Where a log has some of a server's transactions, it says just how many there were.
  bool has(const Milestone& milestone) const {
    const DomainGtid& gtid = milestone.gtid;
    if (logged_.has_reached(gtid)) return true;
    const DomainGtid* position = stream_.find(gtid.domain);
    const bool is_told = gtids_.logs_updates && logged_.has_reached({gtid.domain, gtid.server_id, 0}) &&
                         position != nullptr && position->server_id != gtid.server_id;
    return !is_told && has_passed(stream_, milestone);
  }

  bool was_logged(const Milestone& milestone) const {
    const DomainStatus& shown = member_.domains;
    const DomainGtid* first = shown.first_logged.find(milestone.gtid.domain);
    const bool starts_domain =
        shown.before && std::ranges::count(*shown.before, milestone.gtid.domain, &DomainGtid::domain) == 0;
    if (first != nullptr && starts_domain && milestone.gtid.sequence < first->sequence) return false;
    if (logged_.has_reached(milestone.gtid)) return true;
    if (shown.logged) return false;
    return shown.latest ? has_passed(*shown.latest, milestone) : gtids_.logs_updates;
  }

  void write_log(std::span<const Milestone* const> logged) {
    const std::optional<std::vector<DomainGtid>>& before = member_.domains.before;
    const bool is_all_purged = member_.log_bin == false || (!before && assumption_ == Assumption::logs_purged);
    const DomainState start = state_of(before.value_or(std::vector<DomainGtid>{}));
    GtidSet kept;
    for (const Milestone* milestone : logged) {
      if (is_all_purged || start.has_reached(milestone->gtid) || has_passed(start.latest(), *milestone)) {
        gtids_.log.before.add(milestone->gtid);
      } else {
        gtids_.log.groups.push_back(milestone->group());
        kept.add(milestone->stands_for);
      }
    }
    gtids_.log.unlogged = gtids_.executed.without(kept);
  }

  const Member& member_;
  Assumption assumption_;
  DomainState logged_;
  DomainPosition stream_;  // how far it is along what the old source logged
  GtidHistory gtids_;
};

}  // namespace

std::vector<GtidHistory> domain_histories_of(const Fleet& fleet, Assumption assumption) {
  const Milestones milestones(fleet);
  std::vector<GtidHistory> histories;
  histories.reserve(fleet.size());
  for (const Member& member : fleet.members)
    histories.push_back(HistoryBuilder(member, assumption).build(milestones.all));
  return histories;
}

}  // namespace replsim
