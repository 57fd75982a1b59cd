#include "model/exec/ddl/events.hpp"

#include "model/exec/ddl/objects.hpp"
#include "model/exec/functions/calendar.hpp"
#include "model/exec/query/binder.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Status = sql::EventStatus;

Microseconds moment_of(Context& context, const sql::Expr& expression) {
  const Value value = Binder(context).evaluate_alone(expression);
  const std::optional<ParsedDateTime> moment =
      value.is_null() ? std::nullopt : read_datetime(value, context.conversion());
  if (!moment || moment->value.has_zero_part())
    fail(ErrorCode::wrong_date_literal, "Incorrect time value in a schedule: '{}'", value.to_string());
  return context.zone().to_utc(truncate_fraction(moment->value.to_epoch(), 0));
}

void set_interval(Context& context, ScheduledEvent& event, const sql::Schedule& schedule) {
  constexpr WideInteger longest = WideInteger{1} << 60;
  if (schedule.unit == "microsecond")
    fail(ErrorCode::not_supported_yet, "This version doesn't yet support 'MICROSECOND' in a schedule");
  const Value amount = Binder(context).evaluate_alone(*schedule.every);
  const Interval interval =
      amount.is_null() ? Interval{} : read_interval(amount, schedule.unit, context.diagnostics()).value_or(Interval{});
  if (interval.months + interval.span / one_second <= 0 || interval.span > longest ||
      interval.months > longest / one_day)
    fail(ErrorCode::event_interval_invalid, "INTERVAL is either not positive or too big");
  event.every_months = static_cast<std::int64_t>(interval.months);
  event.interval_value = amount.to_string();
  event.interval_field = upper(schedule.unit);
  event.every_span = truncate_fraction(static_cast<Microseconds>(interval.span), 0);
}

void set_schedule(Context& context, ScheduledEvent& event, const sql::Schedule& schedule) {
  const Microseconds now = truncate_fraction(context.session.running.statement.now, 0);
  event.zone = context.settings().zone();
  context.zone().note_use();
  event.every_months = event.every_span = 0;
  if (schedule.every) set_interval(context, event, schedule);
  const std::optional<sql::Expr>& first = schedule.at ? schedule.at : schedule.starts;
  event.starts = first ? moment_of(context, *first) : now;
  const Microseconds end_of_time = context.server.policy.value(Rule::unix_time) == "64-bit"
                                       ? std::numeric_limits<Microseconds>::max()
                                       : (Microseconds{1} << 31) * one_second;
  if (event.starts >= end_of_time)
    fail(ErrorCode::wrong_date_literal, "Incorrect time value in a schedule: it is after 2038-01-19");
  event.ends = schedule.ends ? std::optional(moment_of(context, *schedule.ends)) : std::nullopt;
  if (event.ends && (*event.ends <= event.starts || *event.ends >= end_of_time))
    fail(ErrorCode::event_ends_before_start, "ENDS is either invalid or before STARTS");
  // One that starts now runs at once.
  event.next_run = event.run_after(event.starts == now ? now - 1 : now);
}

bool is_over(const ScheduledEvent& event, Microseconds now) {
  const bool recurs = event.every_months + event.every_span > 0;
  return (recurs ? event.ends.value_or(now) : event.starts) < truncate_fraction(now, 0);
}

/// The event as the statement leaves it. What an applier defines does not run, since its changes come through the log.
ScheduledEvent defined_event(Context& context, ScheduledEvent event, const sql::DefineEvent& statement,
                             const sql::Text& text, const AccountName& definer) {
  const ObjectName name = context.resolve(statement.new_name.value_or(statement.name));
  Routine routine = statement.body
                        ? make_routine(context, name, statement.body, {text.buffer, statement.body->text}, definer)
                        : *event.routine;
  routine.name = name;
  routine.definer = definer;
  routine.comment = statement.comment.value_or(event.routine ? event.routine->comment : "");
  event.routine = std::make_shared<const Routine>(std::move(routine));
  if (statement.schedule) {
    set_schedule(context, event, *statement.schedule);
  } else if (event.status != Status::enabled) {
    event.next_run = event.run_after(context.session.running.statement.now);
  }
  event.preserves = statement.preserves.value_or(event.preserves);
  if (statement.status || !statement.alters)
    event.is_enabled_at_origin = statement.status.value_or(Status::enabled) == Status::enabled;
  event.status = context.session.is_applier ? Status::replica_side_disabled : statement.status.value_or(event.status);
  event.originator = context.committer.server_id();
  event.defined = context.cause();
  return event;
}

void check_can_rename(const Context& context, const ObjectName& from, const ObjectName& to) {
  if (from.database == to.database && same_word(from.name, to.name))
    fail(ErrorCode::event_same_name, "Same old and new event name");
  if (context.database(to.database).events.contains(lower(to.name)))
    fail(ErrorCode::event_exists, "Event '{}' already exists", to.name);
}

}  // namespace

void define(Context& context, const sql::DefineEvent& statement, const sql::Text& text, const AccountName& definer) {
  const ObjectName name = context.resolve(statement.name);
  const ScheduledEvent* old = context.store().catalog().find(&Database::events, name.database, lower(name.name));
  if (statement.new_name) check_can_rename(context, name, context.resolve(*statement.new_name));
  if (statement.alters && old == nullptr) fail(ErrorCode::no_such_event, "Unknown event '{}'", name.name);
  ScheduledEvent event = defined_event(context, statement.alters ? *old : ScheduledEvent{}, statement, text, definer);
  if (statement.schedule && is_over(event, context.session.running.statement.now)) {
    if (!event.preserves)
      return fail_unless(context, !statement.alters,
                         statement.alters ? ErrorCode::event_altered_into_past : ErrorCode::event_in_past_dropped,
                         "Event execution time is in the past and ON COMPLETION NOT PRESERVE is set.");
    if (event.status == Status::enabled) event.status = Status::disabled;
  }
  if (!statement.alters && !statement.replaces && old != nullptr) {
    fail_unless(context, statement.if_not_exists, ErrorCode::event_exists,
                fmt::format("Event '{}' already exists", name.name));
  } else {
    const ObjectName place = event.routine->name;
    edit_database(context, name.database).events.erase(lower(name.name));
    edit_database(context, place.database).events[lower(place.name)] = std::move(event);
    context.store().edit_catalog().has_had_events = true;
  }
  context.log.notify(ddl::Done{text});
}

void reschedule_events(Instance& server) {
  if (!server.store.catalog().has_had_events) return;
  for (auto& database : server.store.edit_catalog().databases) {
    for (auto& [name, event] : database.second.events) {
      const bool recurs = event.every_months + event.every_span > 0;
      // One that runs once is run late. One that starts this very second has missed nothing.
      if (recurs && event.next_run && *event.next_run < truncate_fraction(server.clock, 0))
        event.next_run = event.run_after(server.clock);
    }
  }
}

}  // namespace replsim
