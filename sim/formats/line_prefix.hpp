#pragma once

#include <string>
#include <string_view>

/// What terminals, chat programs, log collectors and parallel shells do to the lines that they pass on.
namespace replsim {

struct PrefixedLine {
  std::string_view origin;  // the host or container that the prefix names, if any
  std::string_view text;
};

/// Takes off a time at the start: `[12:01:33] `, `2026-12-25T16:08:24.85Z `, with a container runtime's `stdout F `, or
/// syslog's time, host and program.
PrefixedLine without_time_prefix(std::string_view line);

/// Takes off `db1: ` as pdsh writes it, `db-1  | ` as Docker Compose does, or kubectl's `[pod/db-0/mysql] `.
/// Ordinary text can look like this too, so the caller must find that the rest is a line of its format.
PrefixedLine without_origin_prefix(std::string_view line);

/// Gives plain spaces for the non-breaking ones with which web pages keep a layout. The result may view `storage`.
std::string_view with_plain_spaces(std::string_view line, std::string& storage);

/// Whether it is something that surrounds pasted output: a Markdown fence, a rule, or a heading of `tail`.
bool is_paste_frame(std::string_view line);

}  // namespace replsim
