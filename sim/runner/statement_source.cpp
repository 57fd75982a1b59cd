#include "sim/runner/statement_source.hpp"

#include "model/sql/parse.hpp"

namespace replsim {

sql::StatementPtr try_parse(const Scenario& scenario, StepId step, const sql::Dialect& dialect) {
  const Step& written = scenario.steps[step];
  if (written.directive || written.text.find("${") != std::string_view::npos) return nullptr;
  try {
    return sql::parse({scenario.sources.text(written.file), written.text}, dialect);
  } catch (const std::exception&) {
    return nullptr;
  }
}

sql::StatementPtr ParseOnce::statement(StepId step, const sql::Dialect& dialect) {
  auto& [parsed_in, statement] = parsed_[step];
  if (!statement || parsed_in != dialect) parsed_[step] = {dialect, try_parse(scenario_, step, dialect)};
  return statement;
}

}  // namespace replsim
