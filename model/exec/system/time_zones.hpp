#pragma once

#include "model/exec/context.hpp"

/// Named time zones, which a server has only once its mysql.time_zone tables have been filled.
namespace replsim {

/// Nothing if the text is no zone, or names one that the server lacks.
std::optional<TimeZone> find_time_zone(Instance& server, std::string_view name);
/// Likewise, but raises 1298.
TimeZone require_time_zone(Instance& server, std::string_view name);

}  // namespace replsim
