#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/mysqltest/exported_servers.hpp"
#include "sim/mysqltest/test_text.hpp"
#include "sim/runner/stepwise_run.hpp"

namespace replsim::mysqltest {

/// Plays a scenario, and writes for each step what makes real servers do the same.
class ScenarioExport {
 public:
  ScenarioExport(const Scenario& scenario, const Overrides& overrides, const RunReport& report);

  /// Throws PlacedRefusal.
  std::string write() &&;

 private:
  using Client = std::pair<ServerId, std::string>;

  // The start and the end: export_frame.cpp.
  void write_heading();
  StepId write_topology();
  void configure(ServerId server);
  void choose_server(ServerId server);
  void start_server(ServerId server, std::span<const Option> changes);
  void write_checks();
  bool write_check(const Finding& finding);
  void write_cleanup();

  // The steps: export_steps.cpp.
  void write_step(StepId id);
  void write_statement(StepId id, const StepwiseRun::Effects& effects);
  std::string real_statement(const Step& step);
  void write_answers(const StepwiseRun::Effects& effects, StepId own);
  void write(const Replicate& link);
  void write(const Mark& mark);
  void write(const Disconnect& disconnect);
  void write(const Power& power);
  void write(const Pace& pace);
  void write(const Advance& advance);

  void close(const Client& client);
  void catch_up();
  void await(ServerId replica, const Channel& channel);
  std::string connection_for(const Client& client);
  void administer(ServerId server, std::string_view statement);

  const Scenario& scenario_;
  const Overrides& overrides_;
  const RunReport& report_;
  StepwiseRun run_;
  Policy policy_;
  std::string format_;
  TestText text_;
  std::vector<std::pair<Client, std::string>> open_;  // in order of first use, each with its name in the test
  std::set<std::string> marks_;
  std::set<std::string> files_;  // that the test has written
  ServerId last_server_ = 0;
  bool has_pair_connections_ = false;
  std::map<StepId, Client> waiting_;
  std::map<ServerId, std::vector<Option>> start_options_;
  std::map<ServerId, std::string> awaited_;  // the state that each replica was last seen to reach
};

}  // namespace replsim::mysqltest
