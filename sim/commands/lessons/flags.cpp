#include "sim/commands/flags.hpp"

#include "sim/commands/lessons/command.hpp"

namespace replsim {

void add_lessons_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<LessonsOptions>();
  CLI::App& command = *program.add_subcommand("lessons", "List, search or publish the course of replication pitfalls");
  command.callback([&] { invocation.status = lessons_command(options, invocation.console); });
  CLI::Option* words =
      command.add_option("words", options.words, "List only the lessons that contain all of these words")
          ->type_name("WORD");
  CLI::Option* all = command.add_flag("--all", options.lists_all, "Also list the example scenario of each rule");
  CLI::Option* json = command.add_flag("--json", options.json, "Print the list as JSON");
  CLI::Option* show = command.add_option("--show", options.show, "Print one lesson's scenario")->type_name("NAME");
  show->excludes(words, all, json);
  add_report(command, "--html", options.html, "Write the whole course as a static site")
      ->type_name("DIR")
      ->excludes(words, all, json, show);
  add_footer(command,
             "You can give a lesson's name or number instead of a file to run, shell, explore, matrix, failover\n"
             "and policy diff.",
             {"lessons", "lessons gtid", "lessons --show 2 > mine.sql", "lessons --html course"});
}

}  // namespace replsim
