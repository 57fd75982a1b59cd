#include "sim/commands/explore/log_digest.hpp"

#include "model/cluster/server_fingerprint.hpp"

namespace replsim {

void LogDigest::update(const Binlog& log, std::size_t first_needed, bool with_dependencies, StateWriter& scratch) {
  const auto contents_of = [&](std::size_t at) {
    scratch.add(at, with_dependencies ? log.groups[at]->last_committed : 0);
    replsim::write_state(scratch, *log.groups[at]);
    return scratch.take();
  };
  for (; first_ < std::min(first_needed, end_); ++first_) contents_ -= contents_of(first_);
  first_ = std::max(first_, first_needed);
  for (; end_ < log.groups.size(); ++end_) {
    if (end_ >= first_) contents_ += contents_of(end_);
    const Group& group = *log.groups[end_];
    scratch.add(gtids_, group.server_id, group.id.index());
    if (const Gtid* gtid = group.gtid()) scratch.add(gtid->source, gtid->number);
    if (const DomainGtid* gtid = group.domain_gtid()) scratch.add(gtid->domain, gtid->server_id, gtid->sequence);
    gtids_ = scratch.take();
  }
}

}  // namespace replsim
