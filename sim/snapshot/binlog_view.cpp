// Events and groups, as a snapshot shows them.

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"
#include "reports/event_text.hpp"
#include "reports/logging_reasons.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

/// A column that the image leaves out is an underscore.
std::string image_of(const Rows& rows, const Row& row, bool (Rows::*has)(std::size_t) const) {
  std::vector<std::string> values(row.size(), "_");
  for (std::size_t at = 0; at < row.size(); ++at) {
    if ((rows.*has)(at)) values[at] = row[at].to_literal();
  }
  return fmt::format("({})", join(values, ", "));
}

std::string change_of(const Rows& rows, const Rows::Images& images) {
  if (!images.before) return image_of(rows, images.after, &Rows::has_after);
  const std::string before = image_of(rows, images.before, &Rows::has_before);
  return images.after ? fmt::format("{} -> {}", before, image_of(rows, images.after, &Rows::has_after)) : before;
}

GroupSnapshot group_of(const Server& server, std::size_t number, const Detail& detail) {
  const Group& group = *server.binlog.groups[number];
  GroupSnapshot shown{number, group.name(), group.server_id,
                      first_few(group.events, detail.items, [&](const Event& event) {
                        return snapshot_of(event, server.instance.policy, detail);
                      })};
  std::vector<EventSnapshot>& events = shown.events.shown;
  if (group.is_incident) events.push_back({"Incident"});
  for (const std::string& opening : group.opening()) events.insert(events.begin(), {opening});
  for (const std::string& closing : group.closing()) events.push_back({closing});
  return shown;
}

}  // namespace

EventSnapshot snapshot_of(const Event& event, const Policy& policy, const Detail& detail) {
  EventSnapshot shown{.rulings = rulings_on(event, policy)};
  if (const Rows* rows = event.rows()) {
    shown.text = event_name(event);
    shown.rows =
        first_few(rows->rows, detail.items, [rows](const Rows::Images& images) { return change_of(*rows, images); });
    return shown;
  }
  const Query& query = *event.query();
  shown.text = sql::mask_secrets(query.text.view);
  shown.rows = first_few(context_of(query.inputs), detail.items, &ContextEvent::sql);
  if (query.error != ErrorCode::none)
    shown.rows.shown.push_back(fmt::format("expects error {}", static_cast<int>(query.error)));
  return shown;
}

Few<GroupSnapshot> log_of(const Server& server, const Detail& detail) {
  const std::vector<std::size_t> kept = server.binlog.kept_groups();
  Few<GroupSnapshot> log{.more = kept.size() - std::min(kept.size(), detail.groups)};
  for (const std::size_t number : std::span(kept).subspan(log.more))
    log.shown.push_back(group_of(server, number, detail));
  return log;
}

}  // namespace replsim
