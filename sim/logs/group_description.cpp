#include "sim/logs/group_description.hpp"

#include <algorithm>

#include "model/sql/secrets.hpp"
#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

/// As in "deletes 2 rows of shop.orders", or the statements themselves.
std::string summary_of(const Group& group) {
  constexpr std::size_t most_parts = 3;
  constexpr std::size_t longest_statement = 160;
  constexpr std::array verbs{"inserts {} into {}", "updates {} of {}", "deletes {} from {}"};
  std::vector<std::string> parts;
  std::vector<std::pair<const Rows*, std::size_t>> counts;
  for (const Event& event : group.events) {
    if (const Query* query = event.query()) {
      parts.push_back("runs " + one_line(sql::mask_secrets(query->text.view), longest_statement));
      continue;
    }
    const Rows& rows = *event.rows();
    const auto same = std::ranges::find_if(counts, [&rows](const auto& count) {
      return count.first->operation == rows.operation && count.first->table.name() == rows.table.name();
    });
    (same != counts.end() ? *same : counts.emplace_back(&rows, 0)).second += rows.rows.size();
  }
  for (const auto& [rows, count] : counts)
    parts.push_back(fmt::format(fmt::runtime(verbs[static_cast<std::size_t>(rows->operation)]), count_of(count, "row"),
                                rows->table.name().qualified()));
  if (parts.size() > most_parts) {
    parts[most_parts] = fmt::format("and {} more", parts.size() - most_parts);
    parts.resize(most_parts + 1);
  }
  if (group.ending == Group::Ending::rollback) parts.emplace_back("and rolls back");
  return group.is_incident ? "says that events were lost" : parts.empty() ? "changes nothing" : join(parts, "; ");
}

}  // namespace

LoggedTransaction describe_transaction(const std::string& server, const std::string& file, const LoggedGroup& logged) {
  constexpr std::size_t longest_annotation = 400;
  const Group& group = logged.group;
  LoggedTransaction described{
      server,           file,         logged.start,
      group.end_offset, group.name(), format_datetime(DateTime::from_epoch(group.time).value_or(DateTime{}), 0),
      summary_of(group)};
  if (logged.unsupported) described.summary = fmt::format("uses something that is {}", logged.unsupported->what());
  for (const Event& event : group.events) {
    const RowsPreamble* preamble = event.rows() != nullptr ? event.rows()->preamble.get() : nullptr;
    if (preamble != nullptr && !preamble->text.view.empty() && described.statement.size() < longest_annotation * 4)
      described.statement += (described.statement.empty() ? "" : "; ") + sql::mask_secrets(preamble->text.view);
  }
  described.statement = one_line(described.statement, longest_annotation);
  return described;
}

}  // namespace replsim
