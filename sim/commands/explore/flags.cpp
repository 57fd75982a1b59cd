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
  command.add_flag("!--no-orders", variation.orders, "Keep the statements in the order written");
  command.add_flag("!--no-timing", variation.timing, "Let replicas catch up after every step");
  command.add_flag("!--no-rollback-race", variation.rollback_race, "Log a ROLLBACK before it frees its locks");
  command.add_flag("!--no-row-order", variation.row_order, "Read rows and ties only in stored order");
  command.add_flag("!--no-clock", variation.clock, "Keep every server's clock right");
  CLI::Option* kinds = add_words(command, "--faults", faults, take_faults, "Faults to try at every point");
  command.add_option("--max-faults", variation.most_faults, "The most faults in one schedule")
      ->capture_default_str()
      ->needs(kinds);
  add_words(command, "--failover", {"most-received", "most-applied", "drain", "no-drain"}, take_strategy,
            "Promote a replica when a fault stops its source, and do not start that again")
      ->needs(kinds);
  command.add_flag("!--no-reduction", variation.reduces, "Try even the orders that cannot matter");
  command.add_flag("!--no-merging", variation.merges, "Search on from a state that has been seen");
}

}  // namespace

void add_explore_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<ExploreOptions>();
  CLI::App& command = invocation.add_command(
      program, "explore", "Search a scenario's schedules for one that goes wrong",
      [&](const Overrides& overrides) { return explore_command(options, overrides, invocation.console); });
  command.add_option("file", options.file, "A scenario; - is standard input")->required()->type_name("FILE");
  invocation.add_profile(command);
  add_variation(command, options.variation);
  CLI::Option* random =
      command.add_option("--random", options.walks, "Only sample so many schedules")->check(CLI::PositiveNumber);
  command.add_option("--seed", options.seed, "Of the sample")->capture_default_str()->needs(random);
  command.add_option("--time", options.seconds, "Give up after so many seconds")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  command.add_option("--memory", options.mebibytes, "Give up when visited states take so many MiB")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  add_shard(command, options.shard)
      ->excludes(add_counterexample(command, options.counterexample))
      ->excludes(add_html(command, options.html))
      ->excludes(add_mtr(command, options.mtr, "a violation"));
  command.add_flag("--json", options.json, "Print the result as JSON");
  command.footer("Exit status: 0 it holds within the bounds; 1 it is violated; 2 bad input; 3 inconclusive.");
}

}  // namespace replsim
