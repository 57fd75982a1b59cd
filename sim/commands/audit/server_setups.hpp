#pragma once

#include "sim/commands/audit/schema/sandbox.hpp"
#include "sim/scenario/release.hpp"

/// The server that an audit is about, and the one that it might become.
namespace replsim::audit {

/// Later sources win: the release that the files name, a policy file, the option files, and the command line.
/// binlog_format is STATEMENT unless one of them says otherwise.
Setup audited_setup(Overrides given, const std::optional<Release>& release, std::span<const std::string> option_files,
                    std::vector<Remark>& notes, std::vector<UnreadLines>& unread);

inline bool is_other_release(const Setup& audited, const std::optional<Setup>& target) {
  return target && target->policy().profile() != audited.policy().profile();
}

/// Why the release would not start with that option. Nothing if it would, though the model may not act on the value.
std::optional<std::string> why_rejected(const Policy& release, std::string_view option, std::string_view value);

/// Each word is a binlog_format, an isolation level, a profile, an option to turn on, or OPTION=VALUE.
/// Throws Refusal.
Setup target_setup(const Setup& audited, std::span<const std::string> words);

}  // namespace replsim::audit
