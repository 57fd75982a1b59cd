#pragma once

#include <cstdint>

#include "model/exec/settings.hpp"

namespace replsim {

/// How a release lays its events out, and the settings that change that.
struct LogFormat {
  /// Of the files that a server opens under these settings.
  static LogFormat of(const Policy& policy, const Settings& globals);

  std::uint32_t server_version = 0;   // as in 80402
  std::uint16_t compresses_from = 0;  // log_bin_compress_min_len, if log_bin_compress is on
  std::uint8_t zstd_level = 0;        // if the group is one Transaction_payload event
  std::uint8_t event_types = 0;       // that its Format_desc event describes
  RowMetadata row_metadata = RowMetadata::none;
  bool has_domain_gtids = false;  // MariaDB's, and with them its other events and status variables
  bool has_gtid_events = true;
  bool knows_checksums = true;  // since MySQL 5.6, which also brought today's layout of dates and times
  bool has_checksums = true;
  bool has_old_row_events = false;
  bool has_commit_timestamps = false;  // since MySQL 8.0, with the other fields and status variables of that release
};

}  // namespace replsim
