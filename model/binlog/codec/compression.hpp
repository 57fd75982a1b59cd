#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace replsim {

/// A part of one of MariaDB's compressed events: its length, and then a zlib stream.
std::string compress_part(std::string_view bytes);
/// Throws MalformedBytes.
std::string expand_part(std::string_view bytes);

/// The body of a Transaction_payload event.
std::string compress_payload(std::string_view events, int zstd_level);
/// Gives each event of such a body to `take`, holding one at a time. Throws MalformedBytes.
void expand_payload(std::string_view body, const std::function<void(std::string_view event)>& take);

/// No server writes a larger event: it is the most that max_allowed_packet can be, with room for a header.
inline constexpr std::size_t largest_event = (std::size_t{1} << 30U) + (1U << 20U);

}  // namespace replsim
