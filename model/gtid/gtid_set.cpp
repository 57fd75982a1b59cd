#include "model/gtid/gtid_set.hpp"

#include <limits>
#include <map>

#include <boost/icl/interval_set.hpp>

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

using Numbers = boost::icl::interval_set<std::int64_t>;

struct GtidSet::Intervals {
  std::map<std::string, Numbers, std::less<>> by_source;

  const Numbers& of(const std::string& source) const {
    static const Numbers none;
    const auto found = by_source.find(source);
    return found == by_source.end() ? none : found->second;
  }
};

bool is_uuid(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  return std::ranges::equal(parts, std::array<std::size_t, 5>{8, 4, 4, 4, 12},
                            [](std::string_view part, std::size_t size) {
                              return part.size() == size && std::ranges::all_of(part, is_hex_digit);
                            });
}

bool is_gtid_tag(std::string_view text) {
  constexpr std::size_t longest = 32;
  return !text.empty() && text.size() <= longest && !is_digit(text.front()) &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

GtidSet parse_gtid_set(std::string_view text, const Policy& policy) {
  const std::optional<GtidSet> set = GtidSet::parse(text);
  if (!set || (set->has_tags() && !policy.is_on(Rule::tagged_gtids)))
    fail(ErrorCode::malformed_gtid_set, "Malformed GTID set specification '{}'.", text);
  return *set;
}

const GtidSet::Intervals& GtidSet::intervals() const {
  static const Intervals none;
  return intervals_ ? *intervals_ : none;
}

GtidSet::Intervals& GtidSet::edit() {
  if (intervals_.use_count() != 1) intervals_ = std::make_shared<Intervals>(intervals());
  return *intervals_;
}

std::optional<GtidSet> GtidSet::parse(std::string_view text) {
  GtidSet set;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> parts = split(trim(item), ':');
    if (!parts.empty() && !is_uuid(trim(parts.front()))) return std::nullopt;
    std::string tag;
    for (std::size_t at = 1; at < parts.size(); ++at) {
      if (is_gtid_tag(trim(parts[at]))) {
        tag = ':' + lower(trim(parts[at]));
        continue;
      }
      const std::vector<std::string_view> ends = split(parts[at], '-');
      const auto first = ends.empty() || ends.size() > 2 ? std::nullopt : parse_integer(trim(ends.front()));
      const auto last = first ? parse_integer(trim(ends.back())) : std::nullopt;
      if (!first || !last || *first < 1 || *last < *first || *last == std::numeric_limits<std::int64_t>::max())
        return std::nullopt;
      set.edit().by_source[lower(trim(parts.front())) + tag].add(Numbers::interval_type::closed(*first, *last));
    }
  }
  return set;
}

bool GtidSet::empty() const { return intervals().by_source.empty(); }

bool GtidSet::has_tags() const {
  return std::ranges::any_of(intervals().by_source,
                             [](const auto& own) { return own.first.find(':') != std::string::npos; });
}

std::uint64_t GtidSet::count() const {
  std::uint64_t total = 0;
  for (const auto& own : intervals().by_source)
    total += std::min<std::uint64_t>(boost::icl::cardinality(own.second), ~total);
  return total;
}

std::optional<Gtid> GtidSet::first() const {
  if (empty()) return std::nullopt;
  const auto& [source, numbers] = *intervals().by_source.begin();
  return Gtid{source, boost::icl::first(numbers)};
}

GtidSet GtidSet::made_by(std::string_view uuid) const {
  GtidSet part;
  const auto& all = intervals().by_source;
  for (auto own = all.lower_bound(uuid); own != all.end() && own->first.starts_with(uuid); ++own)
    part.edit().by_source.insert(*own);
  return part;
}

std::vector<GtidRange> GtidSet::ranges() const {
  std::vector<GtidRange> all;
  for (const auto& [source, numbers] : intervals().by_source) {
    for (const auto& interval : numbers)
      all.push_back({source, boost::icl::first(interval), boost::icl::last(interval)});
  }
  return all;
}

bool GtidSet::contains(const Gtid& gtid) const {
  return boost::icl::contains(intervals().of(gtid.source), gtid.number);
}

bool GtidSet::intersects(const GtidSet& other) const {
  return std::ranges::any_of(intervals().by_source, [&other](const auto& own) {
    return boost::icl::intersects(own.second, other.intervals().of(own.first));
  });
}

Gtid GtidSet::next_for(const std::string& source) const {
  const Numbers& numbers = intervals().of(source);
  const bool starts_at_one = !numbers.empty() && boost::icl::first(*numbers.begin()) == 1;
  return {source, starts_at_one ? boost::icl::last(*numbers.begin()) + 1 : 1};
}

void GtidSet::add(const Gtid& gtid) {
  if (gtid.number == std::numeric_limits<std::int64_t>::max()) not_modelled("running out of GTID numbers");
  edit().by_source[gtid.source].add(gtid.number);
}

void GtidSet::add(const GtidRange& range) {
  edit().by_source[range.source].add(Numbers::interval_type::closed(range.first, range.last));
}

void GtidSet::add(const GtidSet& other) {
  for (const auto& [source, numbers] : other.intervals().by_source) edit().by_source[source] += numbers;
}

/// Sets that are compared are mostly alike, so it walks them side by side and copies only what differs.
GtidSet GtidSet::without(const GtidSet& other) const {
  if (other.empty()) return *this;
  GtidSet rest;
  const auto& theirs = other.intervals().by_source;
  auto next = theirs.begin();
  for (const auto& [source, numbers] : intervals().by_source) {
    const auto taken = next != theirs.end() && next->first == source ? next : theirs.find(source);
    if (taken != theirs.end()) next = std::next(taken);
    if (taken != theirs.end() && numbers == taken->second) continue;
    if (Numbers left = taken == theirs.end() ? numbers : numbers - taken->second; !left.empty())
      rest.edit().by_source.emplace(source, std::move(left));
  }
  return rest;
}

std::string GtidSet::to_string(std::string_view separator) const {
  std::vector<std::string> items;
  for (const auto& [source, numbers] : intervals().by_source) {
    const std::string uuid = source.substr(0, source.find(':'));
    if (items.empty() || !items.back().starts_with(uuid)) items.push_back(uuid);
    items.back() += source.substr(uuid.size());
    for (const auto& interval : numbers) {
      items.back() += ':' + std::to_string(boost::icl::first(interval));
      if (boost::icl::last(interval) != boost::icl::first(interval))
        items.back() += '-' + std::to_string(boost::icl::last(interval));
    }
  }
  return join(items, separator);
}

}  // namespace replsim
