// CREATE EVENT and ALTER EVENT.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

Schedule parse_schedule(Parser& parser) {
  if (parser.accept("AT")) return {parse_expression(parser)};
  if (!parser.accept("EVERY")) parser.unexpected("AT or EVERY");
  Schedule schedule{.every = parse_expression(parser), .unit = parse_interval_unit(parser).as<Literal>()->text};
  if (parser.accept("STARTS")) schedule.starts = parse_expression(parser);
  if (parser.accept("ENDS")) schedule.ends = parse_expression(parser);
  return schedule;
}

std::optional<EventStatus> parse_event_status(Parser& parser) {
  if (parser.accept("ENABLE")) return EventStatus::enabled;
  if (parser.accept("DISABLE", "ON", "SLAVE") || parser.accept("DISABLE", "ON", "REPLICA"))
    return EventStatus::replica_side_disabled;
  return parser.accept("DISABLE") ? std::optional(EventStatus::disabled) : std::nullopt;
}

}  // namespace

DefineEvent parse_event(Parser& parser, bool alters) {
  DefineEvent event{.alters = alters, .if_not_exists = !alters && parser.accept("IF", "NOT", "EXISTS")};
  event.name = parser.object_name();
  if (!alters && !parser.at("SCHEDULE", 1)) parser.unexpected("ON SCHEDULE");
  if (parser.accept("ON", "SCHEDULE")) event.schedule = parse_schedule(parser);
  if (parser.accept("ON", "COMPLETION")) {
    event.preserves = !parser.accept("NOT");
    parser.expect("PRESERVE");
  }
  if (alters && parser.accept("RENAME", "TO")) event.new_name = parser.object_name();
  event.status = parse_event_status(parser);
  if (parser.accept("COMMENT")) event.comment = parser.string();
  if (alters && !parser.at("DO")) return event;
  parser.expect("DO");
  event.body = parse_program(parser, {}, {}, ObjectKind::procedure);

  return event;
}

}  // namespace replsim::sql
