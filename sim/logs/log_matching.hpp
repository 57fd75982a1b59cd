#pragma once

#include <vector>

#include "sim/logs/server_log.hpp"

namespace replsim {

inline constexpr std::uint32_t no_match = ~std::uint32_t{0};

/// For each transaction of `log`, the index of the same one in `other`, or `no_match`. With GTIDs that is certain.
/// Without them, the transactions that one server began in one second are told apart by their content and order.
std::vector<std::uint32_t> match_transactions(const ServerLog& log, const ServerLog& other);

}  // namespace replsim
