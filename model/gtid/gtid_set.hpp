#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/policy/policy.hpp"

/// MySQL's GTIDs.
namespace replsim {

struct Gtid {
  std::string source;  // a server's UUID, and after a colon the tag, if there is one
  std::int64_t number = 0;

  auto operator<=>(const Gtid&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
  std::string to_string() const { return source + ':' + std::to_string(number); }
};

struct GtidRange {
  std::string source;
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// Held as intervals, so a set costs the same however large its counts are.
class GtidSet {
 public:
  /// Nothing if the text is not a set.
  static std::optional<GtidSet> parse(std::string_view text);

  bool empty() const;
  bool has_tags() const;
  bool contains(const Gtid& gtid) const;
  bool contains(const GtidSet& other) const { return other.without(*this).empty(); }
  bool intersects(const GtidSet& other) const;
  /// At most 2^64 - 1.
  std::uint64_t count() const;
  std::optional<Gtid> first() const;
  /// The first GTID of that source that the set lacks.
  Gtid next_for(const std::string& source) const;
  /// Those that one server has made, under any tag.
  GtidSet made_by(std::string_view uuid) const;
  std::vector<GtidRange> ranges() const;

  void add(const Gtid& gtid);
  void add(const GtidRange& range);
  void add(const GtidSet& other);
  GtidSet without(const GtidSet& other) const;
  GtidSet within(const GtidSet& other) const { return without(without(other)); }
  std::string to_string(std::string_view separator = ",") const;

 private:
  struct Intervals;
  const Intervals& intervals() const;
  Intervals& edit();

  std::shared_ptr<Intervals> intervals_;  // shared between copies until one is changed
};

bool is_uuid(std::string_view text);
bool is_gtid_tag(std::string_view text);
/// Raises 1772 if that release would not take the text.
GtidSet parse_gtid_set(std::string_view text, const Policy& policy);

}  // namespace replsim
