#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/base/enum_set.hpp"
#include "model/value/value.hpp"

namespace replsim {

/// What a search varies, and how it saves work.
struct Variation {
  enum class Fault : std::uint8_t { crash, power_loss, cut, disconnect };
  /// A semi-synchronous source with a longer timeout never gives up on a link that the search cuts.
  static constexpr Microseconds longest_cut = 3600 * one_second;

  bool orders = true;
  bool timing = true;
  bool rollback_race = true;
  bool row_order = true;
  bool clock = true;
  EnumSet<Fault> faults;
  std::uint32_t most_faults = 1;
  std::string failover;  // the words of .failover, for a source that goes down; none to start it again
  bool reduces = true;
  bool merges = true;
  bool assumes_workers_commute = false;  // until a schedule shows that they may not

  bool has_faults() const { return most_faults > 0 && !faults.empty(); }
  Variation only_orders() const {
    return {.orders = orders, .timing = false, .rollback_race = false, .reduces = reduces, .merges = merges};
  }
};

/// In words, for a script whose statements have that many orders.
std::vector<std::string> bounds_of(const Variation& variation, double orders);

}  // namespace replsim
