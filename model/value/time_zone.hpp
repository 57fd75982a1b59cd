#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value/temporal.hpp"

namespace replsim {

/// A zone as a server's mysql.time_zone tables describe it.
struct NamedZone {
  struct Transition {
    Microseconds at = 0;  // in UTC
    Microseconds offset = 0;
  };
  std::string name;
  Microseconds first_offset = 0;
  std::vector<Transition> transitions;  // in order of time
};
using NamedZonePtr = std::shared_ptr<const NamedZone>;

/// Whether a statement has converted a time, so that the log must carry its session's zone.
struct ZoneUse {
  bool is_used = false;
  NamedZonePtr named;  // a replica has only its name, and looks that up
};

/// SYSTEM, which is UTC; an offset; or a named zone.
class TimeZone {
 public:
  TimeZone() = default;
  explicit TimeZone(NamedZonePtr named);

  /// Nothing if the text can be no zone. A named zone comes without its transitions, which only a server has.
  static std::optional<TimeZone> parse(std::string_view name);
  /// `code` is one that is not `is_named_code`.
  static TimeZone from_code(std::int64_t code);
  static bool is_named_code(std::int64_t code) { return code >= first_named_code; }
  /// A number that stands for the zone, the same on every server.
  std::int64_t code() const { return code_; }
  const NamedZonePtr& named() const { return named_; }
  std::string name() const;

  /// A copy that notes itself in `use` whenever it converts a time.
  TimeZone noting_use_in(ZoneUse& use) const {
    TimeZone copy = *this;
    copy.use_ = &use;
    return copy;
  }
  void note_use() const {
    if (use_ != nullptr) *use_ = {true, named_};
  }

  bool is_utc() const { return code_ == system_code || code_ == 0; }
  Microseconds to_local(Microseconds utc) const;
  /// A time that comes twice is taken as the first, and one that the clocks skip as the moment at which they jump.
  Microseconds to_utc(Microseconds local) const;
  bool skips(Microseconds local) const { return named_ && to_local(to_utc(local)) != local; }

 private:
  static constexpr std::int64_t system_code = -1;
  static constexpr std::int64_t first_named_code = std::int64_t{1} << 62;

  std::int64_t code_ = system_code;  // an offset is its own code
  NamedZonePtr named_;
  ZoneUse* use_ = nullptr;
};

}  // namespace replsim
