#pragma once

#include <functional>

#include "reports/policy/report.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim {

/// Some of a contrast's differences, by position and in order.
using Differences = std::vector<std::size_t>;

/// Two policies in one format each, as the rules and options in which they differ. Those can be taken over one at a
/// time, which is how a change is traced to its cause.
class Contrast {
 public:
  /// Each has a profile.
  Contrast(Overrides before, Overrides after);

  Overrides before() const { return hybrid({}); }
  const Overrides& after() const { return after_; }

  const std::vector<PolicyDifference>& differences() const { return differences_; }
  Differences all() const;
  /// The old policy with these differences taken from the new.
  Overrides hybrid(const Differences& taken) const;
  /// "ROW", or "STATEMENT -> ROW".
  const std::string& format() const { return format_; }

  /// A smallest set of differences under which `reproduces` holds, given that it does under all and not under none.
  /// `likely` ones are tried first.
  Differences cause(const std::function<bool(const Differences&)>& reproduces,
                    std::span<const Differences> likely) const;

 private:
  Overrides before_;
  Overrides after_;
  std::vector<PolicyDifference> differences_;
  std::string format_;
};

/// One for each format, unless the policies or the options fix it. The overrides' rules go to the new policy alone.
std::vector<Contrast> contrasts_of(const NamedPolicy& before, const NamedPolicy& after, const Overrides& overrides);

/// One transaction or statement either works or does not. A scenario holds many, so each of its faults counts.
enum class Grain : std::uint8_t { whole_case, each_fault };

/// In which ways the behaviour has changed.
std::vector<ChangeKind> changes_between(const Behaviour& before, const Behaviour& after, Grain grain);
/// Returns whether `seen` equals `after` in the part of the behaviour that `kind` is about: the binary log, statement
/// results, warnings or faults. Bisection uses it to test whether a subset of the rules reproduces a change.
bool shows_change(ChangeKind kind, const Behaviour& seen, const Behaviour& after);

}  // namespace replsim
