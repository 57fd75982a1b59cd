#pragma once

#include <CLI/CLI.hpp>

#include "reports/merge/shard.hpp"
#include "sim/io/console.hpp"
#include "sim/runner/overrides.hpp"

/// What the commands' flags have in common. Each command declares its own in the flags.cpp of its folder.
namespace replsim {

/// One run of the program. The subcommand that is named runs as soon as its flags are parsed, and leaves its status
/// here.
class Invocation {
 public:
  explicit Invocation(const Console& own_console) : console(own_console) {}

  /// A new value for flags to fill in, which lasts as long as the invocation.
  template <typename Options>
  Options& keep() {
    const auto options = std::make_shared<Options>();
    kept_.push_back(options);
    return *options;
  }
  /// Adds a subcommand that takes --rule and --set.
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                        std::function<ExitStatus(const Overrides&)> run);
  void add_profile(CLI::App& command);

  const Console& console;
  OverrideWords overrides;
  std::vector<std::string> trailing_command;  // what follows -- on the command line of serve
  ExitStatus status = ExitStatus::ok;

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

/// Ends a command's help with the notes, if any, and with examples, each of which is what follows "replsim".
/// A subcommand copies its parent's footer when it is added, so call this after adding subcommands.
void add_footer(CLI::App& command, const std::string& notes, std::initializer_list<std::string_view> examples);

CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                          const std::string& form, const std::string& help);
CLI::Option* add_report(CLI::App& command, const std::string& flag, std::string& path, const std::string& help);
CLI::Option* add_junit(CLI::App& command, std::string& path);
CLI::Option* add_html(CLI::App& command, std::string& path);
CLI::Option* add_mtr(CLI::App& command, std::string& path, const std::string& what);
CLI::Option* add_counterexample(CLI::App& command, std::string& path);
CLI::Option* add_shard(CLI::App& command, std::optional<Shard>& shard);

void add_run_command(CLI::App& program, Invocation& invocation);
void add_lessons_command(CLI::App& program, Invocation& invocation);
void add_shell_command(CLI::App& program, Invocation& invocation);
void add_serve_command(CLI::App& program, Invocation& invocation);
void add_explore_command(CLI::App& program, Invocation& invocation);
void add_failover_command(CLI::App& program, Invocation& invocation);
void add_diagnose_command(CLI::App& program, Invocation& invocation);
void add_audit_command(CLI::App& program, Invocation& invocation);
void add_matrix_command(CLI::App& program, Invocation& invocation);
void add_policy_commands(CLI::App& program, Invocation& invocation);
void add_merge_command(CLI::App& program, Invocation& invocation);
void add_verify_command(CLI::App& program, Invocation& invocation);

}  // namespace replsim
