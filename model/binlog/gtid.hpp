#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace replsim {

struct Gtid {
  std::string source;  // a server's UUID
  std::int64_t number = 0;

  std::string to_string() const { return source + ':' + std::to_string(number); }
};

/// Held as intervals, so a set costs the same however large its counts are.
class GtidSet {
 public:
  /// Nothing if the text is not a set.
  static std::optional<GtidSet> parse(std::string_view text);

  bool contains(const Gtid& gtid) const;
  bool intersects(const GtidSet& other) const;
  /// The first GTID of that source that the set lacks.
  Gtid next_for(const std::string& source) const;
  void add(const Gtid& gtid);
  void add(const GtidSet& other);
  GtidSet without(const GtidSet& other) const;
  std::string to_string() const;

 private:
  struct Intervals;
  const Intervals& intervals() const;
  Intervals& edit();

  std::shared_ptr<Intervals> intervals_;  // shared between copies until one is changed
};

bool is_uuid(std::string_view text);

}  // namespace replsim
