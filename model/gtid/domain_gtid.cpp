#include "model/gtid/domain_gtid.hpp"

#include <limits>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {

std::string DomainGtid::to_string() const { return fmt::format("{}-{}-{}", domain, server_id, sequence); }

std::vector<DomainGtid> parse_domain_gtids(std::string_view text) {
  constexpr std::int64_t largest_id = std::numeric_limits<std::uint32_t>::max();
  std::vector<DomainGtid> gtids;
  for (const std::string_view item : split(trim(text), ',')) {
    std::vector<std::int64_t> parts;
    for (const std::string_view part : split(trim(item), '-')) parts.push_back(parse_integer(part).value_or(-1));
    if (parts.size() != 3 || std::ranges::min(parts) < 0 || std::max(parts[0], parts[1]) > largest_id)
      fail(ErrorCode::bad_domain_gtid, "Could not parse GTID list '{}'", text);
    gtids.push_back({static_cast<std::uint32_t>(parts[0]), static_cast<std::uint32_t>(parts[1]),
                     static_cast<std::uint64_t>(parts[2])});
  }
  return gtids;
}

DomainPosition DomainPosition::parse(std::string_view text) {
  DomainPosition position;
  for (const DomainGtid& gtid : parse_domain_gtids(text)) {
    if (!position.by_domain.emplace(gtid.domain, gtid).second)
      fail(ErrorCode::duplicate_domain, "GTID {} repeats its domain", gtid.to_string());
  }
  return position;
}

const DomainGtid* DomainPosition::find(std::uint32_t domain) const {
  const auto found = by_domain.find(domain);
  return found == by_domain.end() ? nullptr : &found->second;
}

bool DomainPosition::has_reached(const DomainPosition& other) const {
  return std::ranges::all_of(other.by_domain, [this](const auto& wanted) {
    const DomainGtid* own = find(wanted.first);
    return own != nullptr && own->sequence >= wanted.second.sequence;
  });
}

std::string DomainPosition::to_string() const {
  std::vector<std::string> items;
  items.reserve(by_domain.size());
  for (const auto& entry : by_domain) items.push_back(entry.second.to_string());
  return join(items, ",");
}

void DomainState::add(const DomainGtid& gtid) {
  sequences_[{gtid.domain, gtid.server_id}] = gtid.sequence;
  latest_.set(gtid);
  count_past(gtid);
}

void DomainState::count_past(const DomainGtid& gtid) {
  counters_[gtid.domain] = std::max(counters_[gtid.domain], gtid.sequence);
}

std::uint64_t DomainState::next_sequence(std::uint32_t domain) const {
  const auto found = counters_.find(domain);
  return found == counters_.end() ? 1 : found->second + 1;
}

bool DomainState::has_reached(const DomainGtid& gtid) const {
  const auto found = sequences_.find({gtid.domain, gtid.server_id});
  return found != sequences_.end() && found->second >= gtid.sequence;
}

std::vector<DomainGtid> DomainState::all() const {
  std::vector<DomainGtid> gtids;
  gtids.reserve(sequences_.size());
  for (const auto& [key, sequence] : sequences_) gtids.push_back({key.first, key.second, sequence});
  std::ranges::stable_sort(gtids, {}, [this](const DomainGtid& gtid) {
    return std::pair{gtid.domain, gtid == *latest_.find(gtid.domain)};
  });
  return gtids;
}

std::string DomainState::to_string() const {
  std::vector<std::string> items;
  for (const DomainGtid& gtid : all()) items.push_back(gtid.to_string());
  return join(items, ",");
}

DomainPosition current_position(DomainPosition applied, const DomainState& logged, std::uint32_t server_id) {
  for (const auto& [domain, gtid] : logged.latest().by_domain) {
    const DomainGtid* known = applied.find(domain);
    if (gtid.server_id == server_id && (known == nullptr || known->sequence < gtid.sequence)) applied.set(gtid);
  }
  return applied;
}

}  // namespace replsim
