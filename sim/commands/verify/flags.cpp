#include "sim/commands/flags.hpp"

#include "sim/commands/verify/command.hpp"
#include "sim/commands/verify/generator/generator.hpp"

namespace replsim {

void add_verify_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<VerifyOptions>();
  CLI::App& command = invocation.add_command(
      program, "verify", "Run scenarios on throwaway real servers too, and show where the simulator differs",
      [&](const Overrides& overrides) { return verify_command(options, overrides, invocation.console); });
  CLI::Option* files =
      command.add_option("files", options.files, "Scenarios or lessons; - is standard input")->type_name("FILE");
  add_repeated(command, "--server", options.servers, "BASEDIR", "Where MySQL or MariaDB is installed, such as /usr")
      ->required();
  invocation.add_profile(command);
  CLI::Option* generate =
      command
          .add_option("--generate", options.generated, "Generate this many random scenarios instead of reading files")
          ->check(CLI::PositiveNumber)
          ->excludes(files);
  add_repeated(command, "--sweep", options.sweeps, "KIND",
               "Generate only this kind of scenario (default: each kind in turn)")
      ->check(CLI::IsMember(std::vector<std::string>(sweep_names.begin(), sweep_names.end())))
      ->needs(generate);
  command.add_option("--seed", options.seed, "The random seed for --generate")->capture_default_str()->needs(generate);
  command
      .add_option("--shrink", options.most_shrunk, "Minimise up to this many of the generated scenarios that differ")
      ->capture_default_str()
      ->needs(generate);
  add_report(command, "--record", options.record, "Write what the real servers did, as JSON lines");
  command
      .add_option("--inventory", options.inventory,
                  "Only write a list of the server's variables, functions, keywords and collations")
      ->type_name("FILE")
      ->excludes(files)
      ->excludes(generate);
  command
      .add_option("--weights", options.weights, "Only write the sort weights of the collation that FILE is named after")
      ->type_name("FILE")
      ->excludes(files)
      ->excludes(generate)
      ->excludes("--inventory");
  command.add_flag("--exact-lengths", options.needs_exact_lengths,
                   "Count a binlog event of a different length as a difference");
  command.add_flag("--json", options.json, "Print each result as one line of JSON");
  add_footer(command,
             "Exit status:\n"
             "  0  The simulator and the real servers agree.\n"
             "  1  They differ.\n"
             "  2  The input is bad.\n"
             "  3  The real servers gave different results in two runs, or did not finish.",
             {"verify mine.sql --server /usr", "verify --generate 5 --seed 7 --server /usr"});
}

}  // namespace replsim
