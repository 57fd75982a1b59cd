#include "sim/commands/serve/session_file.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "model/sql/multi_statement.hpp"
#include "model/sql/scanner.hpp"
#include "model/sql/secrets.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/runner/server_setup.hpp"
#include "sim/scenario/script_reader.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim::serve {
namespace {

bool may_set_password(std::string_view text) {
  const auto opens = [text](std::string_view verb) { return starts_with_word(text, verb); };
  return std::ranges::none_of(std::array{"insert", "replace", "update", "delete", "select"}, opens);
}

}  // namespace

SessionFile::SessionFile(const Scenario& scenario, const Overrides& overrides, std::string root_password)
    : file_(folder_.path() / "session.sql", std::ios::binary), root_password_(std::move(root_password)) {
  if (!scenario.title.empty()) write(fmt::format(".title {}\n", scenario.title));
  write(setup_text(scenario, overrides));
  for (Step step : scenario.steps) {
    const std::string text = with_stand_ins(text_of(step));
    step.text = text;
    write(script_of(scenario, step));
  }
}

void SessionFile::write(std::string_view lines) {
  file_ << lines;
  lines_ += static_cast<std::uint32_t>(std::ranges::count(lines, '\n'));
}

/// Each has the length of its password, so that log positions stay as they were.
const std::string& SessionFile::stand_in_for(std::string_view password) {
  const std::string padded = std::string(password.size(), 'x') + std::to_string(stand_ins_.size());
  return stand_ins_.try_emplace(std::string(password), padded.substr(padded.size() - password.size())).first->second;
}

/// Equal passwords get equal stand-ins, so the same logins succeed. Hashes stay, since a server checks their form.
std::string SessionFile::with_stand_ins(std::string_view text) {
  std::string changed(text);
  for (const std::string_view secret :
       may_set_password(text) ? sql::find_secrets(text) : std::vector<std::string_view>{}) {
    const bool is_quoted =
        secret.size() > 2 && (secret.front() == '\'' || secret.front() == '"') && secret.back() == secret.front();
    const std::string_view password = is_quoted ? secret.substr(1, secret.size() - 2) : "";
    if (is_quoted && !(password.starts_with('*') && password.size() == 41) && !password.starts_with("$A$"))
      changed.replace(static_cast<std::size_t>(password.data() - text.data()), password.size(), stand_in_for(password));
  }
  if (changed.find(root_password_) != std::string::npos)
    boost::algorithm::replace_all(changed, root_password_, stand_in_for(root_password_));
  return changed;
}

std::uint32_t SessionFile::add(const Scenario& scenario, Step step) {
  const std::uint32_t first_line = lines_ + 1;

  const std::string text = with_stand_ins(step.text);
  step.text = text;
  const std::string lines = exact_script_of(scenario, step);
  write(lines);
  return first_line + (lines.starts_with("DELIMITER") ? 1 : 0);
}

std::string SessionFile::text() {
  if (!file_.flush())
    throw Refusal(fmt::format("cannot keep the session in {}: its disk may be full", folder_.path().string()));
  std::ostringstream all;
  all << std::ifstream(folder_.path() / "session.sql", std::ios::binary).rdbuf();
  return std::move(all).str();
}

}  // namespace replsim::serve
