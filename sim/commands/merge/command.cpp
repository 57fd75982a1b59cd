#include "sim/commands/merge/command.hpp"

#include "model/base/text.hpp"
#include "reports/merge/shard_file.hpp"
#include "sim/io/output.hpp"

namespace replsim {
namespace {

/// The shards of one job, by number.
class Shards {
 public:
  void read(const std::string& path) {
    const std::string name = input_name(path);
    Sources sources;
    const std::string_view text = *sources.text(sources.add(name, read_text(path)));
    if (trim(text).empty()) throw PlacedRefusal(Refusal("it is empty", {}, "run that shard again"), {name});
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      try {
        if (!trim(line).empty()) add(read_shard(line));
      } catch (const Refusal& refusal) {
        throw PlacedRefusal(refusal, {name, number});
      }
    }
  }

  void check_complete() const {
    const std::size_t missing = first().shard.count - by_number_.size();
    if (missing == 0) return;
    std::size_t number = 1;
    while (by_number_.contains(number)) ++number;
    throw Refusal(fmt::format("shard {}/{} is missing{}", number, first().shard.count,
                              missing > 1 ? fmt::format(", and {} more", missing - 1) : ""));
  }

  const ShardResult& first() const { return by_number_.begin()->second; }

  template <typename Part>
  std::vector<Part> parts() const {
    std::vector<Part> all;
    for (const auto& entry : by_number_) all.push_back(std::get<Part>(entry.second.part));
    return all;
  }

 private:
  void add(ShardResult result) {
    const Shard shard = result.shard;
    if (!by_number_.empty() && (result.job != first().job || result.part.index() != first().part.index()))
      throw Refusal("this shard belongs to another job than the ones before it", {},
                    "all need the same input, options and release of replsim");
    if (!by_number_.empty() && shard.count != first().shard.count)
      throw Refusal(
          fmt::format("this is one shard of {}, and those before it are of {}", shard.count, first().shard.count));
    if (!by_number_.emplace(shard.number, std::move(result)).second)
      throw Refusal(fmt::format("shard {}/{} is given twice", shard.number, shard.count));
  }

  std::map<std::size_t, ShardResult> by_number_;
};

Exploration merged(const std::vector<Exploration>& parts) {
  Exploration whole = parts.front();
  for (const Exploration& part : std::span(parts).subspan(1)) {
    whole.violations.insert(whole.violations.end(), part.violations.begin(), part.violations.end());
    if (whole.bound_reached.empty()) whole.bound_reached = part.bound_reached;
    whole.states += part.states;
    whole.transitions += part.transitions;
    whole.ends += part.ends;
    whole.visited_bytes += part.visited_bytes;
  }
  // Each shard tries the other row order only where its own part has shown that one matters.
  if (whole.bound_reached.empty() &&
      std::ranges::any_of(parts, [&](const Exploration& part) { return part.reordered != whole.reordered; }))
    whole.bound_reached = "only some shards came upon rows in an open order; search again with fewer";
  std::ranges::stable_sort(whole.violations, {}, [](const Violation& one) { return one.timeline.size(); });
  return whole;
}

}  // namespace

ExitStatus merge_command(const MergeOptions& options, const Console& console) {
  FileGuard::add_outputs({{"--counterexample", options.counterexample}, {"--junit", options.junit}});
  Shards shards;
  for (const std::string& path : options.files) shards.read(path);
  shards.check_complete();
  if (std::holds_alternative<Exploration>(shards.first().part)) {
    if (!options.junit.empty()) throw Refusal("--junit is for the shards of a policy diff");
    return present(merged(shards.parts<Exploration>()), options.json, options.counterexample, console);
  }
  if (!options.counterexample.empty()) throw Refusal("--counterexample is for the shards of a search");
  return present(merged(shards.parts<PartialDiff>()), options.json, options.junit, console);
}

}  // namespace replsim
