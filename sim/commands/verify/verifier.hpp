#pragma once

#include "sim/commands/verify/comparison.hpp"
#include "sim/commands/verify/real/server_pool.hpp"

namespace replsim {

/// Runs scenarios on the model and on real servers.
class Verifier {
 public:
  struct Trial {
    Verification verification;
    std::string recording;  // a line of a file such as tests/recordings/ holds; none unless it came out the same twice
  };

  /// Whether an event of another length makes a scenario differ, or is only reported.
  enum class Lengths : std::uint8_t { reported, required };

  Verifier(real::ServerPool& pool, Overrides overrides, Lengths lengths)
      : pool_(pool), overrides_(std::move(overrides)), lengths_(lengths) {}

  /// A difference is tried a second time, to tell it from a race.
  Trial verify(const std::string& name, const std::string& text, bool records);
  /// Of a scenario that differs: one with fewer steps that still differs in that kind of thing.
  std::string shrunk(const std::string& text, const Comparison& comparison);

 private:
  Overrides overrides_for(const Scenario& scenario) const;
  std::string versions_for(const World& world) const;
  void attempt(Trial& trial, const Scenario& scenario, bool confirms, bool records);
  Trial run(const std::string& name, const std::string& text, bool confirms, bool records);

  real::ServerPool& pool_;
  Overrides overrides_;
  Lengths lengths_;
};

}  // namespace replsim
