#pragma once

#include <deque>

#include "sim/scenario/aside.hpp"
#include "sim/scenario/data_files.hpp"
#include "sim/scenario/directive.hpp"
#include "sim/scenario/release.hpp"
#include "sim/scenario/sources.hpp"

/// A scenario as it was read. Names are views into its sources.
namespace replsim {

struct ServerDeclaration {
  std::string_view name;
  std::vector<Option> options;
  std::vector<std::string_view> option_files;  // whose options rank just below those

  bool operator==(const ServerDeclaration&) const = default;
};

/// What the servers start from, wherever in the script it is said.
struct Declarations {
  std::string_view profile;
  std::optional<Release> dumped_from;  // by the header of its first dump
  std::optional<Microseconds> epoch;   // at which the clock starts
  std::vector<Option> defaults;
  std::vector<RuleSetting> rules;
  std::vector<ServerDeclaration> servers;
  std::map<std::string, ServerId> server_ids;  // by name in lower case

  bool operator==(const Declarations&) const = default;
};

struct Step {
  std::string_view text;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t client = 0;
  /// It was sent in one piece with the step before, so the server runs it only if that one succeeds.
  bool continues_batch = false;
  std::shared_ptr<const Directive> directive;  // null for a statement
};

/// Null unless the step is a directive of that kind.
template <typename Kind>
const Kind* directive_of(const Step& step) {
  return std::get_if<Kind>(step.directive.get());
}

/// The steps that clients have added to a served scenario. They come after its own, and the oldest can be forgotten.
struct LiveSteps {
  struct Entry {
    Step step;
    std::shared_ptr<const std::string> buffer;  // of a statement's text
  };

  std::string name;  // that their lines are said to be in
  StepId forgotten = 0;
  std::deque<Entry> entries;
};

struct Scenario : Declarations {
  Sources sources;
  std::string_view title;
  std::vector<Client> clients{{}};
  std::vector<Step> steps;
  LiveSteps live;
  std::vector<Aside> asides;
  std::vector<Remark> notes;
  std::shared_ptr<InlineFiles> files = std::make_shared<InlineFiles>();  // shared with its servers
  /// From .concurrent to .end.
  struct Block {
    StepId first = 0;
    StepId end = ~StepId{0};
  };
  std::vector<Block> blocks;

  /// Refuses a name that is not declared.
  ServerId server_named(std::string_view name) const;
  std::optional<ServerId> find_server(std::string_view name) const;
  /// With the live ones.
  StepId step_count() const { return static_cast<StepId>(steps.size() + live.forgotten + live.entries.size()); }
  /// An empty statement for one that is forgotten.
  const Step& step(StepId id) const { return id < steps.size() ? steps[id] : live_entry(id).step; }
  const LiveSteps::Entry& live_entry(StepId id) const;
  Place place_of(StepId step) const;
  /// Those that come just before any of these steps.
  std::span<const Aside> asides_before(StepId first, StepId last) const;
};

/// Where a script that comes in parts has got to.
struct Bookmark {
  std::uint32_t line = 1;
  std::uint32_t client = 0;
  std::string_view delimiter = ";";
};

/// Fills the scenario from a script. It is passed in so that, after a Refusal, its sources can say where.
void read_scenario(Scenario& scenario, std::string name, std::string text);
/// Refuses a scenario that does no more than link its servers, so that an empty or misread file cannot pass.
void check_has_steps(const Scenario& scenario);
/// For a scenario that is refused, perhaps before it has opened the files that it names. Those are inputs all the same.
void guard_named_files(const Sources& sources);
/// Reads it, and checks that. Throws PlacedRefusal.
Scenario scenario_from(const std::string& name, std::string text);
/// Adds another part to a scenario, and moves the bookmark's client and delimiter on.
void read_more(Scenario& scenario, std::string name, std::string text, Bookmark& bookmark);

}  // namespace replsim
