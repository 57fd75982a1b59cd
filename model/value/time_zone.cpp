#include "model/value/time_zone.hpp"

#include <algorithm>

#include <boost/crc.hpp>

#include "model/base/text.hpp"

namespace replsim {

TimeZone::TimeZone(NamedZonePtr named) : named_(std::move(named)) {
  const std::string name = lower(named_->name);
  boost::crc_32_type sum;
  sum.process_bytes(name.data(), name.size());
  code_ = first_named_code + sum.checksum();
}

std::optional<TimeZone> TimeZone::parse(std::string_view name) {
  if (same_word(name, "SYSTEM")) return TimeZone{};
  if (!name.empty() && is_letter(name.front()))
    return TimeZone(std::make_shared<const NamedZone>(NamedZone{std::string(name)}));
  const std::optional<Microseconds> offset = parse_zone_offset(name);
  return offset ? std::optional(from_code(*offset)) : std::nullopt;
}

TimeZone TimeZone::from_code(std::int64_t code) {
  TimeZone zone;
  zone.code_ = code;
  return zone;
}

std::string TimeZone::name() const {
  if (named_) return named_->name;
  if (code_ == system_code) return "SYSTEM";
  return (code_ < 0 ? "-" : "+") + format_time(std::abs(code_), 0).substr(0, 5);
}

Microseconds TimeZone::to_local(Microseconds utc) const {
  note_use();
  if (!named_) return is_utc() ? utc : utc + code_;
  const auto next = std::ranges::upper_bound(named_->transitions, utc, {}, &NamedZone::Transition::at);
  return utc + (next == named_->transitions.begin() ? named_->first_offset : std::prev(next)->offset);
}

Microseconds TimeZone::to_utc(Microseconds local) const {
  note_use();
  if (!named_) return is_utc() ? local : local - code_;
  Microseconds offset = named_->first_offset;
  for (const NamedZone::Transition& transition : named_->transitions) {
    if (local - offset < transition.at) break;
    offset = transition.offset;
    if (local - offset < transition.at) return transition.at;
  }
  return local - offset;
}

}  // namespace replsim
