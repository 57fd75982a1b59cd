// The commands on files, none of which changes a file of the host.
#include "model/base/text.hpp"
#include "sim/mysqltest/interpreter.hpp"
#include "sim/mysqltest/limits.hpp"
#include "sim/mysqltest/standard_includes.hpp"

namespace replsim::mysqltest {

void Interpreter::source(const Command& command) {
  const std::string name = words_of(command, 1, 1)[0];
  if (const StandardInclude* standard = find_standard_include(name)) {
    if (!standard->skips.empty()) throw TestSkipped{std::string(standard->skips)};
    test_.next = {};
    if (standard->run != nullptr) standard->run(test_);
    return;
  }
  if (stack_.size() > deepest_include) past_limit("includes inside each other", deepest_include);
  const std::optional<std::filesystem::path> path = tree_.find(name, stack_.back().script->name);
  const std::shared_ptr<const std::string> text = path ? nullptr : test_.files.read(name);
  if (!path && !text)
    throw Refusal(fmt::format("there is no file {}", name), {},
                  "it is no standard include either; run the test from its tree");
  const Script& script = path ? tree_.script(*path, command.delimiter)
                              : made_scripts_.emplace_back(read_commands(name, *text, command.delimiter));
  if (made_scripts_.size() > most_included_files) past_limit("included files", most_included_files);
  if (script.last_delimiter != command.delimiter) not_modelled("an include that leaves another delimiter");
  run(script);
}

void Interpreter::judge_file_command(bool has_worked, const std::string& failure) {
  const Condition error{static_cast<ErrorCode>(has_worked ? 0 : 1)};
  test_.variables.set("sys_errno", std::to_string(error.number()));
  if (test_.next.errors.allows(error) || (test_.next.errors.empty() && !test_.modes.abort_on_error)) return;
  throw TestFailure{has_worked ? "the command succeeded, but the test expects it to fail" : failure};
}

void Interpreter::write_file(const Command& command) {
  const std::string path = words_of(command, 1, 2)[0];
  const std::shared_ptr<const std::string> old = test_.files.read(path);
  if (old && command.word == "write_file") throw TestFailure{fmt::format("the file {} exists already", path)};
  test_.files.write(path, (old ? *old : "") + command.body);
  test_.obey_expect_files();
}

void Interpreter::write_line(const Command& command) {
  const std::vector<std::string> words = words_of(command, 2, 2);
  test_.files.write(words[1], words[0] + '\n');
  test_.obey_expect_files();
}

void Interpreter::copy_file(const Command& command) {
  const std::vector<std::string> words = words_of(command, 2, 3);
  const std::shared_ptr<const std::string> text = test_.files.read(words[0]);
  const bool moves = command.word == "move_file";
  const bool can_copy = text && (moves || !test_.files.read(words[1]));
  if (can_copy) test_.files.write(words[1], *text);
  if (can_copy && moves) test_.files.remove(words[0]);
  judge_file_command(can_copy,
                     text ? fmt::format("the file {} exists already", words[1]) : "there is no file " + words[0]);
}

void Interpreter::cat_file(const Command& command) {
  const std::string path = words_of(command, 1, 1)[0];
  const std::shared_ptr<const std::string> text = test_.files.read(path);
  if (text && test_.modes.result_log)
    test_.print_text({text->substr(0, text->size() - (text->ends_with('\n') ? 1 : 0))});
  judge_file_command(text != nullptr, "there is no file " + path);
}

void Interpreter::diff_files(const Command& command) {
  const std::vector<std::string> words = words_of(command, 2, 2);
  const std::shared_ptr<const std::string> first = test_.files.read(words[0]);
  const std::shared_ptr<const std::string> second = test_.files.read(words[1]);
  judge_file_command(first && second && *first == *second, first && second
                                                               ? fmt::format("{} and {} differ", words[0], words[1])
                                                               : "there is no file " + words[first ? 1 : 0]);
}

}  // namespace replsim::mysqltest
