#include "sim/commands/flags.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

Shard parse_shard(const std::string& text) {
  constexpr std::int64_t most_shards = 1000;
  const std::vector<std::string_view> parts = split(text, '/');
  const std::int64_t number = parts.size() == 2 ? parse_integer(parts.front()).value_or(0) : 0;
  const std::int64_t count = parts.size() == 2 ? parse_integer(parts.back()).value_or(0) : 0;
  if (number < 1 || number > count || count > most_shards)
    throw CLI::ValidationError("--shard",
                               fmt::format("it is written K/N, with K from 1 to N and N at most {}", most_shards));
  return {static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

/// A flag whose own file was forgotten would take the next word for it.
std::string check_report_path(const std::string& path) {
  if (path.empty() || path.starts_with("--")) return "it needs the name of a file to write";
  return lower(path).ends_with(".sql") ? fmt::format("{} is named like a scenario, and would be overwritten", path)
                                       : "";
}

}  // namespace

CLI::App& Invocation::add_command(CLI::App& parent, const std::string& name, const std::string& help,
                                  std::function<ExitStatus(const Overrides&)> run) {
  CLI::App& command = *parent.add_subcommand(name, help);
  add_repeated(command, "--rule", overrides.rules, "NAME=VALUE",
               "Override one rule of the profile (see replsim policy list)");
  add_repeated(command, "--set", overrides.options, "OPTION=VALUE",
               "Set a server option, overriding the scenario's .defaults");
  add_repeated(command, "--allow-files", overrides.file_folders, "FOLDER",
               "Let LOAD DATA and .replay read this folder as well as the scenario's");
  return *command.callback([this, run = std::move(run)] { status = run(read_overrides(overrides)); });
}

void Invocation::add_profile(CLI::App& command) {
  command.add_option("--profile", overrides.profile, "The release to simulate, such as mysql-8.0, or a policy file")
      ->type_name("NAME");
}

void add_footer(CLI::App& command, const std::string& notes, std::initializer_list<std::string_view> examples) {
  std::string footer = notes.empty() ? "" : notes + "\n\n";
  footer += examples.size() == 1 ? "Example:" : "Examples:";
  for (const std::string_view example : examples) footer.append("\n  replsim ").append(example);
  command.footer(footer);
}

CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                          const std::string& form, const std::string& help) {
  return command.add_option(flag, values, help + "; may be repeated")->type_name(form)->allow_extra_args(false);
}

CLI::Option* add_report(CLI::App& command, const std::string& flag, std::string& path, const std::string& help) {
  return command.add_option(flag, path, help)->type_name("FILE")->check(check_report_path);
}

CLI::Option* add_junit(CLI::App& command, std::string& path) {
  return add_report(command, "--junit", path, "Also write the results as JUnit XML");
}

CLI::Option* add_html(CLI::App& command, std::string& path) {
  return add_report(command, "--html", path, "Also write the result as a self-contained HTML page");
}

CLI::Option* add_mtr(CLI::App& command, std::string& path, const std::string& what) {
  return add_report(command, "--mtr", path, "Also write " + what + " as a test for mysql-test-run");
}

CLI::Option* add_counterexample(CLI::App& command, std::string& path) {
  return command.add_option("--counterexample", path, "Save the failing schedule as a scenario for replsim run")
      ->type_name("FILE");
}

CLI::Option* add_shard(CLI::App& command, std::optional<Shard>& shard) {
  return command
      .add_option_function<std::string>(
          "--shard", [&shard](const std::string& text) { shard = parse_shard(text); },
          "Do only part K of N, and print its result for replsim merge")
      ->type_name("K/N");
}

}  // namespace replsim
