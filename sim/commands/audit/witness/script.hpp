#pragma once

#include "sim/commands/audit/witness/perturbations.hpp"
#include "sim/commands/audit/witness/row_maker.hpp"
#include "sim/commands/audit/witness/runnable.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

namespace replsim::audit {

/// A statement, with all that it runs in.
struct Trial {
  const Setup& setup;
  const Occurrence& occurrence;
  std::string database;
  Runnable runnable;
};

/// A table that stands for whatever the statement's transaction has changed before it.
inline constexpr std::string_view create_earlier_work = "CREATE TABLE earlier_work (id INT PRIMARY KEY) ENGINE=InnoDB";
inline constexpr std::string_view do_earlier_work = "INSERT INTO earlier_work VALUES (1)";

/// A scenario in parts, so that it can be run without its statement as well.
struct Script {
  std::string preparation;
  std::string action;

  std::string whole() const { return preparation + action; }
};

struct Staging {
  const TableRows& rows;
  const Perturbation& perturbation;
  const NondeterminismRisk& risk;
  bool fixes_time = false;  // its rows were made to fit NOW()
};

Script write_script(const Trial& trial, const Staging& staging);
/// Whether a file that starts so was written by `write_script`.
bool is_witness_script(std::string_view head);

}  // namespace replsim::audit
