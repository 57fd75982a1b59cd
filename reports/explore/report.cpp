#include "reports/explore/report.hpp"

#include "model/base/text.hpp"
#include "reports/json_text.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 6> assumptions{
    "a statement is atomic between lock waits: nothing else runs until it ends or has to wait",
    "lock waits that end together resume in the order in which they began, and none times out early",
    "connections open and close in the order written",
    "statements take no time, and clocks advance as they do in replsim run",
    "a power loss discards everything that was not synced, and a replica then fetches its relay log again",
    "two states with the same 128-bit hash are the same state"};

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines{""};
  const std::string flat = one_line(text, 4 * width);
  for (const std::string_view word : split(flat, ' ')) {
    if (word.empty()) continue;
    if (!lines.back().empty() && width_of(lines.back()) + width_of(word) >= width) lines.emplace_back(" ");
    lines.back().append(lines.back().empty() ? "" : " ").append(word);
  }
  return lines;
}

void write_list(std::ostream& out, std::string_view title, const auto& items) {
  out << title << '\n';
  for (const std::string_view item : items) write_wrapped(out, "  -", "   ", printable(item));
}

void write_timeline(std::ostream& out, std::span<const TimelineEntry> timeline) {
  constexpr std::size_t margin = 8;
  std::vector<std::string> lanes;
  for (const TimelineEntry& entry : timeline) {
    if (std::ranges::count(lanes, entry.lane) == 0) lanes.push_back(entry.lane);
  }
  if (lanes.empty()) return;
  std::ranges::sort(lanes);
  const std::size_t width = std::max<std::size_t>((page_width - margin) / lanes.size(), 18);
  std::string heading = padded("  line", margin);
  for (const std::string& lane : lanes) heading += padded(printable(lane), width);
  out << '\n' << trim_trailing_spaces(heading) << '\n';
  for (const TimelineEntry& entry : timeline) {
    const auto lane = static_cast<std::size_t>(std::ranges::find(lanes, entry.lane) - lanes.begin());
    std::vector<std::string> lines = wrapped(entry.text, width - 2);
    if (entry.waited) lines.emplace_back("  (waits)");
    if (entry.error != 0) lines.push_back(fmt::format("  (error {})", entry.error));
    for (const std::string& line : lines) {
      const bool is_numbered = &line == &lines.front() && entry.line != 0;
      out << padded(is_numbered ? fmt::format("  {:>4}", entry.line) : "", margin + lane * width) << line << '\n';
    }
  }
}

}  // namespace

std::string orders_of(double count) {
  return count < 1e15 ? count_of(static_cast<std::size_t>(count), "statement order")
                      : fmt::format("about {:.2g} statement orders", count);
}

ExitStatus Exploration::status() const {
  if (!violations.empty()) return ExitStatus::fault;
  return is_sampled || !bound_reached.empty() ? ExitStatus::inconclusive : ExitStatus::ok;
}

std::string Exploration::verdict() const {
  if (!violations.empty())
    return fmt::format("VIOLATED in a schedule of {}", count_of(violations.front().timeline.size(), "step"));
  const std::string opening = failures.empty() ? "" : failures + ", in the order written; ";
  if (!bound_reached.empty())
    return opening + fmt::format("INCONCLUSIVE: no violation in {}, but {}", count_of(states, "state"), bound_reached);
  if (is_sampled)
    return opening +
           fmt::format("INCONCLUSIVE: no violation in {}, which is only a sample", count_of(ends, "random schedule"));
  return opening +
         fmt::format("HOLDS for all schedules of {}: none goes wrong within the bounds below", orders_of(orders));
}

void write_exploration(std::ostream& out, const Exploration& exploration, TerminalStyle style) {
  out << headline(printable(exploration.verdict()), exploration.status() == ExitStatus::ok, style) << '\n';
  if (!exploration.violations.empty()) {
    write_timeline(out, exploration.violations.front().timeline);
    out << '\n' << exploration.violations.front().report << '\n';
    write_list(out, "What was searched", exploration.bounds);
    return;
  }
  write_list(out, "\nWhat was searched", exploration.bounds);
  write_list(out, "\nWhat was assumed", assumptions);
  out << fmt::format("\nThe search visited {} and {}, and ran {} to the end.\n", count_of(exploration.states, "state"),
                     count_of(exploration.transitions, "transition"), count_of(exploration.ends, "schedule"));
  for (const std::string& note : exploration.notes) write_field(out, "Note", note);
}

void write_exploration_json(std::ostream& out, const Exploration& exploration) {
  const ExitStatus status = exploration.status();
  Json document{{"schema", 1},
                {"file", exploration.file},
                {"status", static_cast<int>(status)},
                {"result", status == ExitStatus::ok      ? "holds"
                           : status == ExitStatus::fault ? "violated"
                                                         : "inconclusive"},
                {"verdict", exploration.verdict()},
                {"orders", exploration.orders < 1e15 ? Json(static_cast<std::uint64_t>(exploration.orders))
                                                     : Json(exploration.orders)},
                {"bounds", exploration.bounds},
                {"assumptions", assumptions},
                {"notes", exploration.notes}};
  if (!exploration.violations.empty()) {
    const Violation& violation = exploration.violations.front();
    document.update({{"timeline", Json::array()},
                     {"counterexample", violation.scenario},
                     {"run", Json::parse(violation.report_json)}});
    document["findings"] = document["run"]["findings"];
    for (const TimelineEntry& entry : violation.timeline)
      document["timeline"].push_back({{"lane", entry.lane},
                                      {"text", entry.text},
                                      {"line", entry.line},
                                      {"waited", entry.waited},
                                      {"error", entry.error}});
  } else {
    document.update({{"findings", Json::array()},
                     {"states", exploration.states},
                     {"transitions", exploration.transitions},
                     {"ends", exploration.ends},
                     {"visited_bytes", exploration.visited_bytes}});
    if (!exploration.bound_reached.empty()) document["bound_reached"] = exploration.bound_reached;
  }
  out << dump(document) << '\n';
}

}  // namespace replsim
