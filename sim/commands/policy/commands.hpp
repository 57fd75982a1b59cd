#pragma once

#include "reports/merge/shard.hpp"
#include "reports/policy/report.hpp"
#include "sim/io/console.hpp"
#include "sim/runner/server_setup.hpp"

/// `replsim policy` and its subcommands.
namespace replsim {

struct ListOptions {
  bool json = false;
  bool markdown = false;
};
ExitStatus policy_list_command(const ListOptions& options, const Console& console);

struct ShowOptions {
  std::string name;  // of a profile, policy file or rule
  bool json = false;
};
ExitStatus policy_show_command(const ShowOptions& options, const Overrides& overrides, const Console& console);

struct TraceOptions {
  std::vector<std::string> words;
  bool sql = false;
  std::string mtr;
  bool json = false;
};
ExitStatus policy_trace_command(const TraceOptions& options, const Overrides& overrides, const Console& console);

struct DiffOptions {
  std::string before;
  std::string after;
  std::vector<std::string> files;
  std::size_t depth = 4;
  bool json = false;
  std::string junit;
  std::string mtr;
  std::optional<Shard> shard;
};
ExitStatus policy_diff_command(const DiffOptions& options, const Overrides& overrides, const Console& console);
PolicyDiff merged(std::vector<PartialDiff> parts);
/// Prints it, and saves it as JUnit XML if there is a path for that.
ExitStatus present(const PolicyDiff& diff, bool json, const std::string& junit, const Console& console);

}  // namespace replsim
