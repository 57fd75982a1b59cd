#include "sim/commands/diagnose/evidence.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "reports/failover/report.hpp"
#include "sim/commands/failover/input/inputs.hpp"
#include "sim/commands/failover/link_graph.hpp"
#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

class EvidenceReader {
 public:
  explicit EvidenceReader(Evidence& evidence) : evidence_(evidence), servers_(evidence.servers) {}

  void read(std::span<const ServerFiles> files, const ServerLog::Progress& progress) {
    for (const ServerFiles& own : files) read_status(own);
    first_outside_dump_.resize(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t at) { read_log(at, files[at], progress); });
    for (GivenServer& server : servers_) identify(server);
    find_links();
    sort_links();
    if (evidence_.dump && evidence_.dump->why_no_rows.empty()) place_dump(*evidence_.dump);
  }

 private:
  void read_status(const ServerFiles& files) {
    Statuses statuses = read_status_of(files);
    servers_.push_back(
        {files.name, statuses.servers.empty() ? ServerStatus{files.name} : std::move(statuses.servers.front())});
    for (const UnreadLines& lines : statuses.unread)
      evidence_.doubts.push_back(fmt::format("{} was not read, since {}", place_of(lines), lines.why));
    if (!files.relay_logs.empty())
      evidence_.notes.push_back(fmt::format("The relay logs of {} were not used.", files.name));
  }

  void read_log(std::size_t at, const ServerFiles& files, const ServerLog::Progress& progress) {
    const std::optional<DumpFile>& dump = evidence_.dump;
    servers_[at].log = ServerLog(
        files.logs,
        [&](std::size_t index, const LoggedGroup& logged) {
          if (!first_outside_dump_[at] && dump && !dump->contains(logged.group)) first_outside_dump_[at] = index;
        },
        progress);
  }

  void identify(GivenServer& server) {
    const std::optional<FormatDescription>& log = server.log.description();
    const ServerStatus& status = server.status;
    server.release =
        log ? release_of(*log) : status.release.value_or(Release::of(Policy::named(Policy::default_profile)));
    server.server_id = status.server_id.value_or(log ? log->server_id : 0);
    if (log && log->server_id != server.server_id)
      throw Refusal(fmt::format("the status of {} has server_id {}, but its logs were written by server_id {}",
                                server.name, server.server_id, log->server_id),
                    {}, "give each server its own logs");
    std::ranges::copy(server.log.defects(), std::back_inserter(evidence_.doubts));
    if (log && !server.release.is_modelled())
      evidence_.notes.push_back(fmt::format("{} is not modelled; the rules of {} are used instead.",
                                            server.release.series(), server.release.policy().profile()));
  }

  GivenServer& source_of(const SourceLink& link, const GivenServer& replica) {
    const auto found = std::ranges::find_if(servers_, [&](const GivenServer& one) {
      if (&one == &replica) return false;
      if (!link.source_uuid.empty() && !one.status.uuid.empty()) return link.source_uuid == one.status.uuid;
      return link.source_id != 0 ? link.source_id == one.server_id : is_at(one.status, link);
    });
    if (found != servers_.end()) return *found;
    return servers_.emplace_back(GivenServer{
        .name = fmt::format("{}:{}", link.host, link.port), .release = replica.release, .server_id = link.source_id});
  }

  /// An empty transaction that the source committed to retire an errant GTID is no copy of the replica's write.
  static std::vector<std::uint32_t> originals_of(const GivenServer& replica, const GivenServer& source) {
    std::vector<std::uint32_t> originals = match_transactions(replica.log, source.log);
    for (std::size_t at = 0; at < originals.size(); ++at) {
      if (originals[at] != no_match && replica.log[at].server_id == replica.server_id && !replica.log[at].is_empty() &&
          source.log[originals[at]].is_empty())
        originals[at] = no_match;
    }
    return originals;
  }

  void find_links() {
    for (std::size_t at = 0, given = servers_.size(); at < given; ++at) {
      const GivenServer& replica = servers_[at];
      for (const SourceLink& link : replica.status.links) {
        const GivenServer& source = source_of(link, replica);
        evidence_.links.push_back({&source, &replica, link, originals_of(replica, source)});
      }
    }
    if (evidence_.links.empty())
      throw Refusal("none of these servers shows a replica status", {},
                    "save what replsim failover --collect prints for each as SERVER/status.txt");
    for (const GivenServer& server : servers_) {
      if (server.status.links.empty() && std::ranges::count(evidence_.links, &server, &GivenLink::source) == 0)
        evidence_.doubts.push_back(server.name + " shows no replica status, and was not compared with any server");
    }
  }

  /// The first link of a ring is the one from the server that has logged the most of its own.
  void sort_links() {
    std::vector<GivenLink>& links = evidence_.links;
    for (auto next = links.begin(); next != links.end(); ++next) {
      auto ready = std::find_if(next, links.end(), [&](const GivenLink& link) {
        return std::ranges::count(next, links.end(), link.source, &GivenLink::replica) == 0;
      });
      if (ready == links.end()) {
        ready = std::ranges::max_element(next, links.end(), {},
                                         [](const GivenLink& link) { return own_transactions(*link.source); });
        std::for_each(next, links.end(), [&](GivenLink& link) {
          link.is_in_ring = std::ranges::count(links, link.replica, &GivenLink::source) > 0;
        });
      }
      std::rotate(next, ready, ready + 1);
    }
  }

  static std::size_t own_transactions(const GivenServer& server) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < server.log.size(); ++at)
      count += server.log[at].server_id == server.server_id ? 1U : 0U;
    return count;
  }

  std::size_t index_of(const GivenServer* server) const {
    return static_cast<std::size_t>(
        std::ranges::find_if(servers_, [server](const GivenServer& one) { return &one == server; }) - servers_.begin());
  }

  /// By its position, which must agree with its GTIDs if it has both.
  std::optional<std::size_t> dump_point_in(const DumpFile& dump, std::size_t server) const {
    if (server >= first_outside_dump_.size()) return std::nullopt;
    const ServerLog& log = servers_[server].log;
    const std::size_t by_gtid = first_outside_dump_[server].value_or(log.size());
    const bool has_gtids = dump.has_gtids() && log.size() > 0 && log[log.size() - 1].has_gtid;
    if (dump.position) {
      const std::optional<std::size_t> point =
          log.is_boundary(*dump.position) ? log.first_from(*dump.position) : std::nullopt;
      return !has_gtids || point == by_gtid ? point : std::nullopt;
    }
    const bool goes_back =
        dump.gtids.value_or(GtidSet{}).contains(log.previous_gtids()) &&
        std::ranges::all_of(log.gtid_list(), [&dump](const DomainGtid& gtid) { return dump.contains({.id = gtid}); });
    const std::optional<GtidSet>& executed = servers_[server].status.executed;
    return has_gtids && goes_back && (!executed || executed->contains(dump.gtids.value_or(GtidSet{})))
               ? std::optional(by_gtid)
               : std::nullopt;
  }

  /// A replica's log is at the dump where it has applied just what the dump has.
  static std::optional<std::size_t> dump_point_through(const GivenLink& link, std::size_t on_source) {
    std::optional<std::size_t> point;
    for (std::size_t at = 0; at < link.originals.size(); ++at) {
      if (link.originals[at] < on_source) point = at + 1;
      if (link.originals[at] == on_source && !point) point = 0;
    }
    return point;
  }

  void place_dump(DumpFile& dump) {
    bool is_placed = false;
    for (const GivenLink& link : evidence_.links) {
      GivenServer& source = servers_[index_of(link.source)];
      if (!is_placed) source.after_dump = dump_point_in(dump, index_of(&source));
      is_placed |= source.after_dump.has_value();
      if (source.after_dump && !link.replica->after_dump)
        servers_[index_of(link.replica)].after_dump = dump_point_through(link, *source.after_dump);
    }
    if (!is_placed)
      dump.why_no_rows = fmt::format("was taken at {}, which is not in the logs of a source",
                                     dump.position ? dump.position->to_string() : "a set of GTIDs");
  }

  Evidence& evidence_;
  std::deque<GivenServer>& servers_;
  std::vector<std::optional<std::size_t>> first_outside_dump_;  // by GTID, for each server that was given
};

}  // namespace

Member GivenLink::member() const {
  Member member{replica->status, status};
  member.release = replica->release;
  std::erase_if(member.links, [this](const SourceLink& other) { return other.channel == status.channel; });
  return member;
}

Evidence::Evidence(std::span<const ServerFiles> files, std::optional<DumpFile> given_dump,
                   const ServerLog::Progress& progress)
    : dump(std::move(given_dump)) {
  EvidenceReader(*this).read(files, progress);
}

}  // namespace replsim::incident
