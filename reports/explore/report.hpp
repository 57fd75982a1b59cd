#pragma once

#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

/// The result of `replsim explore`, as plain data, and its renderers.
namespace replsim {

struct TimelineEntry {
  std::string lane;  // a connection or a server
  std::string text;
  std::uint32_t line = 0;  // none for a step that the search put in
  bool waited = false;
  int error = 0;
};

/// Its run is kept as `run` prints it, so that a shard can carry it.
struct Violation {
  std::vector<TimelineEntry> timeline;
  std::string scenario;
  std::string report;
  std::string report_json;
  std::vector<StepId> schedule;  // which a shard does not carry
};

struct Exploration {
  std::string file;
  std::vector<std::string> bounds;
  double orders = 1;  // of statements, before any waits
  bool is_sampled = false;
  std::vector<Violation> violations;  // the shortest first; one at most from each search
  std::string bound_reached;          // that ended the search
  // These mean nothing beside a violation, which ends the search at no fixed point.
  std::set<std::string> reordered;  // the servers that have read rows in an order that SQL leaves open
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t ends = 0;
  std::size_t visited_bytes = 0;
  // These two are of the run in the order written.
  std::string failures;
  std::vector<std::string> notes;

  ExitStatus status() const;
  std::string verdict() const;
};

/// "6 orders of statements"
std::string orders_of(double count);

void write_exploration(std::ostream& out, const Exploration& exploration, TerminalStyle style);
void write_exploration_json(std::ostream& out, const Exploration& exploration);

}  // namespace replsim
