#include "sim/commands/flags.hpp"

#include "sim/commands/explore/command.hpp"

namespace replsim {
namespace {

CLI::Option* add_words(CLI::App& command, const std::string& flag, const std::vector<std::string>& choices,
                       const std::function<void(const std::vector<std::string>&)>& take, const std::string& help) {
  return command.add_option_function<std::vector<std::string>>(flag, take, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(choices));
}

void add_variation(CLI::App& command, Variation& variation) {
  static const std::vector<std::string> faults{"crash", "powerloss", "cut", "disconnect"};
  const auto take_faults = [&variation](const std::vector<std::string>& words) {
    for (const std::string& word : words)
      variation.faults.add(static_cast<Variation::Fault>(std::ranges::find(faults, word) - faults.begin()));
  };
  const auto take_strategy = [&variation](const std::vector<std::string>& words) {
    const auto has = [&words](std::string_view word) { return std::ranges::count(words, word) > 0; };
    if ((has("most-received") && has("most-applied")) || (has("drain") && has("no-drain")))
      throw CLI::ValidationError("--failover", "its words contradict each other");
    variation.failover = fmt::format("{} {}", has("most-applied") ? "most-applied" : "most-received",
                                     has("no-drain") ? "no-drain" : "drain");
  };
  command.add_flag("!--no-orders", variation.orders, "Do not reorder statements: run them in the order written");
  command.add_flag("!--no-timing", variation.timing, "Do not try replica lag: replicas catch up after every step");
  command.add_flag("!--no-rollback-race", variation.rollback_race,
                   "Do not try logging a ROLLBACK after it has released its locks");
  command.add_flag("!--no-row-order", variation.row_order,
                   "Do not try reading rows, or ORDER BY ties, in reverse order");
  command.add_flag("!--no-clock", variation.clock, "Do not try clock skew between servers");
  CLI::Option* kinds =
      add_words(command, "--faults", faults, take_faults, "Faults to inject at every point, separated by commas");
  command.add_option("--max-faults", variation.most_faults, "The maximum number of faults in one schedule")
      ->capture_default_str()
      ->needs(kinds);
  add_words(command, "--failover", {"most-received", "most-applied", "drain", "no-drain"}, take_strategy,
            "When a fault stops a source, leave it down and promote a replica; drain applies its relay log first")
      ->needs(kinds);
  command.add_flag("!--no-reduction", variation.reduces, "Also try orders that cannot change the result (slower)");
  command.add_flag("!--no-merging", variation.merges, "Do not skip states that were already visited (slower)");
}

}  // namespace

void add_explore_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<ExploreOptions>();
  CLI::App& command = invocation.add_command(
      program, "explore", "Try every order of statements, lag and faults, to find one that breaks replication",
      [&](const Overrides& overrides) { return explore_command(options, overrides, invocation.console); });
  command.add_option("file", options.file, "A scenario file or a lesson's name; - is standard input")
      ->required()
      ->type_name("FILE");
  invocation.add_profile(command);
  add_variation(command, options.variation);
  CLI::Option* random =
      command.add_option("--random", options.walks, "Try this many random schedules instead of all of them")
          ->check(CLI::PositiveNumber);
  command.add_option("--seed", options.seed, "The random seed for --random")->capture_default_str()->needs(random);
  command.add_option("--time", options.seconds, "Give up after this many seconds")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  command.add_option("--memory", options.mebibytes, "Give up when the visited states take this many MiB")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  add_shard(command, options.shard)
      ->excludes(add_counterexample(command, options.counterexample))
      ->excludes(add_html(command, options.html))
      ->excludes(add_mtr(command, options.mtr, "the failing schedule"));
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_footer(command,
             "A schedule is one order in which statements, replication threads and faults can happen.\n"
             "\n"
             "Exit status:\n"
             "  0  No schedule goes wrong, within the bounds that the report lists.\n"
             "  1  A schedule goes wrong.\n"
             "  2  The input is bad.\n"
             "  3  The search was incomplete, and found nothing.",
             {"explore counter-in-myisam", "explore mine.sql --set binlog_format=STATEMENT --counterexample found.sql",
              "explore mine.sql --faults crash --failover most-applied"});
}

}  // namespace replsim
