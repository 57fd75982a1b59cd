#include "sim/formats/client_commands.hpp"

#include <array>

#include "model/base/text.hpp"

namespace replsim {
namespace {

using enum ClientCommand::Kind;

struct CommandForm {
  std::string_view name;
  std::string_view short_name;
  ClientCommand::Kind kind;
  bool takes_argument = false;
};

constexpr auto command_forms = std::to_array<CommandForm>({
    {"delimiter", "\\d", delimiter, true},
    {"source", "\\.", source, true},
    {"use", "", use, true},
    {"exit", "", exit},
    {"quit", "\\q", exit},
    {"warnings", "\\W", without_effect},
    {"nowarning", "\\w", without_effect},
    {"tee", "\\T", without_effect, true},
    {"notee", "\\t", without_effect},
    {"pager", "\\P", without_effect, true},
    {"nopager", "\\n", without_effect},
    {"prompt", "\\R", without_effect, true},
    {"status", "\\s", without_effect},
    {"rehash", "\\#", without_effect},
    {"sandbox", "\\-", without_effect},
    {"charset", "\\C", not_modelled, true},
    {"connect", "\\r", not_modelled, true},
    {"resetconnection", "\\x", not_modelled},
    {"system", "\\!", not_modelled, true},
    {"", "\\u", not_modelled, true},
});

bool starts_with_any(std::string_view line, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [line](std::string_view start) { return line.starts_with(start); });
}

/// What a client or a dump program says after its own name and a colon. Empty if the line is no such message.
std::string_view program_message(std::string_view line) {
  const std::size_t colon = line.substr(0, 100).find(": ");
  if (colon == std::string_view::npos) return {};
  std::string_view program = line.substr(0, colon);
  program.remove_prefix(program.find_last_of("/\\") + 1);
  if (program.ends_with(".exe")) program.remove_suffix(4);
  return is_one_of(program,
                   {"mysql", "mariadb", "mysqldump", "mariadb-dump", "mysqlpump", "mysqlbinlog", "mariadb-binlog"})
             ? line.substr(colon + 2)
             : "";
}

/// Nothing if the text is not of that command's form, and so goes to the server.
std::optional<ClientCommand> read_as(const CommandForm& form, std::string_view line, std::size_t name_size,
                                     std::string_view current_delimiter) {
  const std::size_t end = form.kind == delimiter ? std::string_view::npos : line.find(current_delimiter, name_size);
  if (form.kind == use && end != std::string_view::npos) return std::nullopt;
  std::string_view argument = trim(line.substr(0, end).substr(name_size));
  if (form.kind == delimiter) argument = {argument.begin(), std::ranges::find_if(argument, is_space)};
  if (form.kind == delimiter && argument.size() > 2 && is_one_of(argument.substr(0, 1), {"'", "\"", "`"}) &&
      argument.back() == argument.front())
    argument = argument.substr(1, argument.size() - 2);
  const bool is_comment = argument.starts_with("-- ") || argument.starts_with('#');
  if ((!form.takes_argument && !argument.empty() && !is_comment) || (form.kind == use && argument.empty()))
    return std::nullopt;
  return ClientCommand{form.kind, line.substr(0, name_size), argument,
                       end == std::string_view::npos ? line.size() : end + current_delimiter.size()};
}

std::size_t continuation_size(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  return is_one_of(line.substr(start, 2), {"->", "'>", "\">", "`>"}) ? start + 2 : 0;
}

bool is_client_output(std::string_view line) {
  return starts_with_any(line, {"Query OK", "Empty set", "Database changed", "Records: ", "Rows matched: ", "ERROR ",
                                "+-", "|", "Bye"}) ||
         (!line.empty() && is_digit(line.front()) && line.find(" in set") != std::string_view::npos);
}

}  // namespace

std::size_t client_prompt_size(std::string_view line) {
  if (line.starts_with("mysql>")) return 6;
  const std::size_t close =
      line.starts_with("MariaDB [") || line.starts_with("MySQL [") ? line.find("]>") : std::string_view::npos;
  return close == std::string_view::npos ? 0 : close + 2;
}

bool is_client_warning(std::string_view line) {
  return starts_with_any(program_message(line), {"[Warning]", "Deprecated program name"}) ||
         starts_with_any(line,
                         {"Warning: Using a password", "Warning: A partial dump from a server that has GTIDs",
                          "Warning: A dump from a server that has GTIDs", "In order to ensure a consistent backup",
                          "WARNING: --master-data is deprecated", "WARNING: option --ssl-verify-server-cert"}) ||
         trim(line) == "Enter password:";
}

bool is_client_greeting(std::string_view line) {
  return starts_with_any(line, {"Welcome to the M", "Your MySQL connection id", "Your MariaDB connection id",
                                "Server version: ", "Copyright (c) 20", "Oracle is a registered trademark",
                                "affiliates. Other names", "Type 'help;'", "Reading table information",
                                "You can turn off this feature"}) ||
         trim(line) == "owners.";
}

std::optional<ClientCommand> client_command_in(std::string_view line, std::string_view current_delimiter) {
  const std::string_view word(line.begin(), std::ranges::find_if_not(line, is_letter));
  if (is_one_of(word, {"insert", "update", "delete", "select"})) return std::nullopt;  // most lines, so tested first
  if (is_client_warning(line) || starts_with_any(line, {"/*M!999999\\-", "/*!999999\\-"}))
    return ClientCommand{.kind = without_effect, .size = line.size()};
  // mysqlbinlog follows this with a SET of the same character set.
  if (line.starts_with("/*!\\C ") && current_delimiter == "/*!*/;")
    return ClientCommand{.kind = without_effect, .size = line.size()};
  if (!program_message(line).empty()) return ClientCommand{failed_dump, word, {}, line.size()};
  const std::string_view rest = line.substr(word.size());
  const bool is_whole_word =
      !word.empty() && (rest.empty() || is_space(rest.front()) || rest.starts_with(current_delimiter));
  for (const CommandForm& form : command_forms) {
    if (is_whole_word && same_word(word, form.name)) return read_as(form, line, word.size(), current_delimiter);
    if (!form.short_name.empty() && line.starts_with(form.short_name))
      return read_as(form, line, form.short_name.size(), current_delimiter);
  }
  return std::nullopt;
}

bool starts_with_word(std::string_view text, std::string_view word) {
  return text.size() > word.size() && same_word(text.substr(0, word.size()), word) && is_space(text[word.size()]);
}

std::size_t ClientNoise::size_in(std::string_view line) {
  const std::size_t prompt = client_prompt_size(line);
  in_session_ |= prompt > 0;
  in_vertical_output_ =
      prompt == 0 && in_session_ && (line.starts_with("*****") || (in_vertical_output_ && !line.empty()));
  if (!in_session_ || prompt > 0) return prompt;
  return in_vertical_output_ || is_client_output(line) ? line.size() : continuation_size(line);
}

}  // namespace replsim
