#pragma once

#include "model/cluster/loop_detection.hpp"
#include "sim/scenario/expectation.hpp"

namespace replsim {

/// Is told what happens in a run.
class RunObserver {
 public:
  /// A statement or replay, in the order of the script.
  virtual void submitted(StepId /*step*/, ServerId /*server*/) {}
  virtual void waited(StepId /*step*/) {}
  virtual void finished(StepId step, ServerId server, Outcome outcome) = 0;
  virtual void note(StepId /*step*/, const std::string& /*text*/) {}
  /// The step could be run only in part. An observer that cannot leave its answer open refuses it.
  virtual void doubt(StepId /*step*/, const std::string& text) { throw Refusal(text); }
  virtual void expect(StepId /*step*/, const Expectation& /*expectation*/, const World& /*world*/,
                      const std::optional<Loop>& /*loop*/) {}
  virtual void serving(StepId /*step*/) {}
  /// A served server has answered 1235. Unless the statement would only have read, the run can have no verdict.
  virtual void refused(StepId /*step*/, const Refusal& refusal, bool /*would_write*/) { throw refusal; }
  /// Its server has closed the connection, or has stopped.
  virtual void closed(ClientRef /*client*/) {}
  /// The world is about to forget part of its history.
  virtual void trimming(const World& /*world*/) {}

  /// The world is about to be given up for an earlier one.
  virtual void leave_behind(const World& /*world*/, const std::optional<Loop>& /*loop*/) {}
  /// `troubles` are the faults that were seen on the way, whether or not they lasted.
  virtual void conclude(const World& /*world*/, const std::optional<Loop>& /*loop*/,
                        std::span<const Finding> /*troubles*/) {}

 protected:
  RunObserver() = default;
  RunObserver(const RunObserver&) = default;
  RunObserver& operator=(const RunObserver&) = default;
  ~RunObserver() = default;
};

}  // namespace replsim
