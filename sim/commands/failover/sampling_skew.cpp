#include "sim/commands/failover/sampling_skew.hpp"

#include "reports/failover/report.hpp"

namespace replsim {
namespace {

/// Returns whether it lacked any.
bool add_gtids(Member& upstream, const Member& replica, const std::string& source_uuid) {
  if (!upstream.executed || !replica.executed) return false;
  GtidSet sent = replica.link.value().retrieved;
  if (!source_uuid.empty()) sent.add(replica.executed->made_by(source_uuid));
  const bool lacked = !upstream.executed->contains(sent);
  upstream.executed->add(sent);
  return lacked;
}

bool add_positions(Member& upstream, const Member& replica) {
  DomainStatus& own = upstream.domains;
  if (!own.latest) return false;
  bool lacked = false;
  for (const auto& [domain, sent] : replica.link.value().received.by_domain) {
    const DomainGtid* latest = own.latest->find(domain);
    if (latest == nullptr || latest->sequence >= sent.sequence) continue;
    lacked = true;
    own.latest->set(sent);
    if (own.logged) own.logged->push_back(sent);
    if (own.applied && sent.server_id != upstream.server_id) own.applied->set(sent);
  }
  return lacked;
}

}  // namespace

void remove_skew(Fleet& fleet) {
  std::set<std::string> early;
  for (ServerId id = fleet.size(); id-- > 1;) {
    const Member& replica = fleet[id];
    Member& upstream = fleet.members[replica.upstream];
    if (replica.is_connected() && !replica.is_orphan() &&
        (fleet.is_mariadb() ? add_positions(upstream, replica) : add_gtids(upstream, replica, fleet.source().uuid)))
      early.insert(upstream.name);
  }
  if (early.empty()) return;
  fleet.notes.push_back(fmt::format(
      "Connected replicas have received more than {} showed. This is assumed to be because the statuses were collected "
      "at different moments, so those transactions are not counted as errant. While writes continue, replicas may "
      "differ for the same reason: collect the statuses again once writes have stopped.",
      list_names(std::vector(early.begin(), early.end()))));
}

}  // namespace replsim
