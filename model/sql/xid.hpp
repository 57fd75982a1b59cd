#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace replsim::sql {

/// The name of an XA transaction. Servers tell two apart without the format.
struct Xid {
  std::string gtrid;
  std::string bqual;
  std::uint64_t format = 1;

  bool operator==(const Xid& other) const { return gtrid == other.gtrid && bqual == other.bqual; }
  bool operator<(const Xid& other) const { return std::tie(gtrid, bqual) < std::tie(other.gtrid, other.bqual); }
  /// As a binary log has it.
  std::string to_string() const {
    return fmt::format("X'{}',X'{}',{}", lower(to_hex(gtrid)), lower(to_hex(bqual)), format);
  }
};

}  // namespace replsim::sql
