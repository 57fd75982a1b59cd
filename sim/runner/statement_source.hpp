#pragma once

#include "model/sql/lexer.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// Saves a runner the work of parsing.
class Statements {
 public:
  Statements() = default;
  Statements(const Statements&) = delete;
  Statements& operator=(const Statements&) = delete;
  virtual ~Statements() = default;

  /// Null where the caller must parse it, as it must to learn of an error.
  virtual sql::StatementPtr statement(StepId step, const sql::Dialect& dialect) = 0;
};

/// Null for a directive, for text that names a mark, and for an error, which is raised when the statement's turn comes.
sql::StatementPtr try_parse(const Scenario& scenario, StepId step, const sql::Dialect& dialect);

/// For a scenario that is still being written.
class ParseInTurn final : public Statements {
 public:
  sql::StatementPtr statement(StepId /*step*/, const sql::Dialect& /*dialect*/) override { return nullptr; }
};

/// For steps that are played many times.
class ParseOnce final : public Statements {
 public:
  explicit ParseOnce(const Scenario& scenario) : scenario_(scenario), parsed_(scenario.steps.size()) {}

  sql::StatementPtr statement(StepId step, const sql::Dialect& dialect) override;

 private:
  const Scenario& scenario_;
  std::vector<std::pair<sql::Dialect, sql::StatementPtr>> parsed_;
};

}  // namespace replsim
