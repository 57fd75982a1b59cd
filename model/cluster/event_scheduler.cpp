// The event scheduler. Each run of an event has a connection of its own, and is logged like any client's work.

#include "model/cluster/world.hpp"
#include "model/exec/program.hpp"
#include "model/exec/statement.hpp"
#include "model/sql/parse.hpp"

namespace replsim {
namespace {

constexpr std::uint64_t most_event_runs = 100'000;

/// No prompt can name a connection so.
std::string connection_for(const ObjectName& event) { return "event " + event.qualified(); }

/// The scheduler keeps each event's last run in a table, and so stops under super_read_only.
bool runs_events(const Server& server) {
  const Settings& globals = server.instance.globals;
  return server.is_running && globals.as<EventScheduler>(Variable::event_scheduler) == EventScheduler::on &&
         !globals.is_on(Variable::super_read_only);
}

/// Calls a routine that is in no catalog, and then drops its event if that was its last run.
class EventFrame : public CopyableFrame<EventFrame> {
 public:
  EventFrame(RoutinePtr routine, bool is_dropped) : routine_(std::move(routine)), is_dropped_(is_dropped) {}

  FramePtr resume(Context& context) override {
    if (!std::exchange(has_begun_, true)) return procedure_frame(context, routine_, {});
    if (!std::exchange(is_dropped_, false)) return nullptr;
    return statement_frame(
        sql::parse(sql::Text::of("DROP EVENT IF EXISTS " + quoted(routine_->name)), context.dialect()));
  }

  bool recover(Context& context, const Condition& error) override {
    if (error.code == ErrorCode::no_such_definer) is_dropped_ = false;  // it never began
    context.server.error_log.push_back(
        {context.session.running.cause.step,
         ErrorLogLine::Level::error,
         {error.code, fmt::format("The scheduled event {} failed: {}", routine_->name.qualified(), error.message)}});
    return true;
  }

 private:
  RoutinePtr routine_;
  bool is_dropped_;
  bool has_begun_ = false;
};

}  // namespace

bool Server::runs(const ScheduledEvent& event) const {
  return event.status == sql::EventStatus::enabled && event.next_run && runs_events(*this);
}

const ScheduledEvent* Server::next_event() const {
  const ScheduledEvent* next = nullptr;
  for (const auto& database : instance.store.catalog().databases) {
    for (const auto& [name, event] : database.second.events) {
      if (runs(event) && (next == nullptr || event.next_run < next->next_run)) next = &event;
    }
  }
  return next;
}

std::string Server::start_event(const ObjectName& name, StepId step) {
  ScheduledEvent& event = instance.store.edit_catalog().databases.at(name.database).events.at(lower(name.name));
  std::string connection_name = connection_for(name);

  event.next_run = event.run_after(std::max(event.next_run.value(), instance.world_time + instance.clock_error));
  if (!event.next_run && event.preserves) event.status = sql::EventStatus::disabled;
  if (connections.contains(connection_name))
    not_modelled(fmt::format("a run of the event {} while the one before it is still waiting", name.qualified()));
  Connection& own = connection(connection_name);
  own.is_scheduled = true;
  own.session.settings.set_zone(event.zone);
  start_step(own.session, {.step = step, .is_scheduled = true});
  own.running.push(std::make_unique<EventFrame>(event.routine, !event.next_run && !event.preserves));
  return connection_name;
}

std::optional<Microseconds> World::time_to_scheduled_event() const {
  std::optional<Microseconds> least;
  for (ServerId id = 0; has_had_events_ && id < server_count(); ++id) {
    const ScheduledEvent* event = server(id).next_event();
    if (event == nullptr) continue;
    const Microseconds left =
        std::max<Microseconds>(event->next_run.value() - server(id).instance.clock_error - clock_, 0);
    least = std::min(least.value_or(left), left);
  }
  return least;
}

/// SLEEP() moves its server's clock at once, though the time passes only after its statement. So an event that falls in
/// that time is shown the world's.
void World::continue_event(ClientRef client) {
  Instance& own = edit(client.server).instance;
  const Microseconds later = std::exchange(own.clock, clock_ + own.clock_error);
  const StepId cause = connection(client).session.running.cause.step;
  StepResult result = apply(ResumeStatement{client});
  if (result.status() == StepResult::Status::unsupported) step(CloseConnection{client, cause});
  const std::optional<Outcome> outcome = std::move(result).outcome();
  if (outcome && outcome->slept > 0) not_modelled("SLEEP() in a scheduled event");
  if (outcome) step(CloseConnection{client, cause});
  Instance& after = edit(client.server).instance;
  after.clock = std::max(after.clock, later);
}

std::optional<World::DueEvent> World::due_event() const {
  for (ServerId id = 0; has_had_events_ && id < server_count(); ++id) {
    for (const auto& [name, own] : server(id).connections) {
      if (own.is_scheduled && can_resume({id, name})) return DueEvent{id, name};
    }
    const ScheduledEvent* event = server(id).next_event();
    if (event != nullptr && event->next_run <= clock_ + server(id).instance.clock_error)
      return DueEvent{id, event->routine->name};
  }
  return std::nullopt;
}

StepResult World::step(const RunScheduledEvent& action) {
  DueEvent due = due_event().value();
  if (const auto* name = std::get_if<ObjectName>(&due.run)) {
    if (++event_runs_ > most_event_runs && !is_served()) past_limit("runs of scheduled events", most_event_runs);
    due.run = edit(due.server).start_event(*name, action.step);
  }
  continue_event({due.server, std::get<std::string>(due.run)});
  return {};
}

}  // namespace replsim
