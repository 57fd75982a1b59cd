#include "sim/scenario/script_writer.hpp"

#include "model/sql/multi_statement.hpp"
#include "model/sql/secrets.hpp"
#include "model/value/charset.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/scenario/script_reader.hpp"

namespace replsim {
namespace {

/// Whether a scenario's reader would give the statement back as it is.
bool reads_back(std::string_view statement, const std::string& lines) {
  const auto is_control = [](char c) { return is_ascii(c) && c < ' ' && c != '\n' && c != '\t'; };
  if (std::ranges::any_of(statement, is_control) || !decode(statement, Charset::utf8mb4) ||
      statement.find("${") != std::string_view::npos || statement.find("\\\n") != std::string_view::npos ||
      statement.find("mysql>") != std::string_view::npos || statement.find("MariaDB [") != std::string_view::npos)
    return false;
  try {
    ScriptReader reader(lines);
    reader.next();  // its prompt
    const std::optional<ScriptReader::Item> item = reader.next();
    return item && item->kind == ScriptReader::Item::Kind::statement && item->text == statement && !reader.next() &&
           (statement.find(';') == std::string_view::npos || sql::split_statements(statement).size() == 1);
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

std::string prompt_of(const Scenario& scenario, std::uint32_t client) {
  const Client& named = scenario.clients[client];
  const std::string_view server = scenario.servers[scenario.server_named(named.server)].name;
  return named.connection == Client{}.connection ? std::string(server) : fmt::format("{}/{}", server, named.connection);
}

std::string_view text_of(const Step& step) { return step.text.empty() ? ".replicate source -> replica" : step.text; }

std::string shown_text(const Step& step) {
  const auto* bytes = directive_of<SendBytes>(step);
  return sql::mask_secrets(bytes != nullptr ? bytes->statement.view : text_of(step));
}

std::string script_of(const Scenario& scenario, const Step& step) {
  if (step.directive) return fmt::format("{}\n", text_of(step));
  const std::string prompt = prompt_of(scenario, step.client);
  const std::string_view last_line = step.text.substr(step.text.rfind('\n') + 1);
  const char* gap =
      last_line.find("--") != std::string_view::npos || last_line.find('#') != std::string_view::npos ? "\n" : "";
  if (step.text.find(';') == std::string_view::npos) return fmt::format("{}> {}{};\n", prompt, step.text, gap);
  std::string delimiter = "//";
  while (step.text.find(delimiter) != std::string_view::npos) delimiter += '$';
  return fmt::format("DELIMITER {0}\n{1}> {2}{3} {0}\nDELIMITER ;\n", delimiter, prompt, step.text, gap);
}

std::string exact_script_of(const Scenario& scenario, const Step& step) {
  const auto* bytes = directive_of<SendBytes>(step);
  std::string lines = script_of(scenario, step);
  if (bytes != nullptr ? step.text.starts_with('.') : step.directive || reads_back(step.text, lines)) return lines;
  return fmt::format(".send {} 0x{}{}\n", prompt_of(scenario, step.client), to_hex(step.text),
                     bytes != nullptr && bytes->file ? " 0x" + to_hex(*bytes->file) : "");
}

std::string masked_script_of(const Scenario& scenario, Step step) {
  const auto is_verb = [&step](std::string_view verb) { return starts_with_word(step.text, verb); };
  const std::string masked = sql::mask_secrets(step.text);
  if (!step.directive && std::ranges::none_of(std::array{"insert", "replace", "update", "delete"}, is_verb))
    step.text = masked;
  return script_of(scenario, step);
}

}  // namespace replsim
