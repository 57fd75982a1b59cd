#pragma once

#include <iosfwd>

#include "reports/run/report.hpp"
#include "reports/run/text.hpp"

/// What `serve` prints, besides the report of its run.
namespace replsim {

/// How a served fleet is reached.
struct FleetAddresses {
  struct Server {
    std::string name;
    std::uint16_t port = 0;
    std::string client;  // the program that goes with its release
  };

  std::string password;
  std::string option_file;
  std::vector<Server> servers;
};

/// A command to paste for each server.
void write_addresses(std::ostream& out, const FleetAddresses& addresses);
/// On one line, without its end.
std::string addresses_json(const FleetAddresses& addresses);
/// The clients' options: [client] is for the first server, and [client_NAME] for each.
std::string option_file_text(const FleetAddresses& addresses);
/// A line of JSON for a finding that has just arisen.
void write_finding_line(std::ostream& out, const Finding& finding);

struct TrialsReport {
  std::size_t trials = 0;
  std::size_t harmful = 0;
  std::size_t open = 0;  // without a verdict
  std::uint64_t seed = 0;
  bool is_interrupted = false;  // before all had run
  /// Of the smallest state in which the command did harm: what was done to the fleet, and what the command printed.
  std::vector<std::string> state;
  std::string output;
  RunReport run;  // of that trial, or else of an open one, or else of the last

  ExitStatus status() const;
  std::string verdict() const;
};

void write_report(std::ostream& out, const TrialsReport& report, TerminalStyle style);
void write_json(std::ostream& out, const TrialsReport& report);

}  // namespace replsim
