#pragma once

#include "model/binlog/codec/event_writer.hpp"

namespace replsim {

/// The event that opens a log file, and says how the others are laid out.
struct FormatDescription {
  /// From a whole event. Throws MalformedBytes, and refuses a layout that is not modelled.
  static FormatDescription read(std::string_view event);

  std::string server_version;
  LogFormat format;
  std::uint32_t server_id = 0;
  bool is_relay_log = false;
  bool follows_start = false;  // of its server, whose sessions have then lost their temporary tables
};

void write_format_description(EventWriter& events, EventHeader header, std::string_view server_version,
                              bool follows_start);

inline constexpr std::string_view log_magic =
    "\xFE"
    "bin";
inline constexpr std::string_view encrypted_log_magic =
    "\xFD"
    "bin";

}  // namespace replsim
