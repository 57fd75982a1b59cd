#pragma once

#include <cstdint>
#include <string>

#include <fmt/format.h>

namespace replsim {

/// A transaction in a real server's binary log.
struct LoggedTransaction {
  std::string server;
  std::string file;
  std::uint64_t position = 0;  // of its first event
  std::uint64_t end_position = 0;
  std::string gtid;       // empty if it has none
  std::string time;       // at which it began, in UTC
  std::string summary;    // what it does, as in "deletes 1 row from shop.orders"
  std::string statement;  // those that made its row events, if the log has them

  /// As in "binlog.000002:120 of db1 (GTID 0-1-5, 2027-01-31 23:59:00 UTC)".
  std::string place() const {
    return fmt::format("{}:{} of {} ({}{} UTC)", file, position, server, gtid.empty() ? "" : "GTID " + gtid + ", ",
                       time);
  }
};

}  // namespace replsim
