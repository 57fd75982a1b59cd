// What actions do, and how an end is judged.

#include "sim/commands/explore/space.hpp"

#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

using Kind = ScheduleSpace::Action::Kind;
using Thread = ReplicationAction::Kind;

constexpr std::size_t longest_schedule = 100'000;

/// The program's statements, by their places in a schedule.
class ScheduledStatements final : public Statements {
 public:
  ScheduledStatements(const Schedule& schedule, Statements& program) : schedule_(schedule), program_(program) {}

  sql::StatementPtr statement(StepId step, const sql::Dialect& dialect) override {
    return program_.statement(schedule_[step], dialect);
  }

 private:
  const Schedule& schedule_;
  Statements& program_;
};

}  // namespace

ScheduleSpace::ScheduleSpace(const Program& program, const Overrides& overrides, Variation variation,
                             OpenOrders& open_orders)
    : program_(program),
      overrides_(overrides),
      variation_(std::move(variation)),
      open_orders_(open_orders),
      started_(start_world(program.scenario, overrides)),
      parsed_(program.scenario),
      runner_(program.scenario, overrides, started_, parsed_, *this, step_) {}

ScheduleSpace::State ScheduleSpace::start(const Schedule& premises) {
  State state{{started_}};
  state.servers.resize(program_.servers.size());
  for (const StepId step : premises) play(state, step);
  begin_phase(state);
  identify(state);
  return state;
}

const Program::Turn* ScheduleSpace::next_turn(const State& state, std::size_t thread) const {
  const Program::Thread& turns = program_.phases[state.phase].threads[thread];
  return state.turns[thread] < turns.size() ? &turns[state.turns[thread]] : nullptr;
}

void ScheduleSpace::play(State& state, StepId step) {
  if (is_moot(state, step)) return;
  state.schedule.push_back(step);
  playing_ = &state;
  try {
    if (state.schedule.size() > longest_schedule) past_limit("steps in a schedule", longest_schedule);
    const std::size_t troubles = runner_.play_on(state.run, step);
    if (troubles > 0 && program_.expects) {
      writer_.add(step, troubles);
      note_outcome();
    }
  } catch (const Refusal& refusal) {
    const Place place =
        program_.scenario.sources.locate(refusal.position()).value_or(program_.scenario.place_of(step_));
    throw Uncovered{diagnostic_of(refusal, place), state.schedule};
  }
}

void ScheduleSpace::play_turn(State& state, std::size_t thread) {
  const Program::Turn& turn = *next_turn(state, thread);
  ++state.turns[thread];
  if (const auto abandoned = state.abandoned.find(turn.client); abandoned != state.abandoned.end()) {
    if (turn.ends && abandoned->second == Abandoned::transaction) state.abandoned.erase(abandoned);
    return;
  }
  // A fault may have closed the connection already.
  if (program_.scenario.steps[turn.steps.front()].directive &&
      state.run.find(program_.clients[turn.client].client) == nullptr)
    return;
  const World& world = state.run.world;
  const Microseconds before = world.time_passed();
  const std::uint64_t waits = world.replication_waits_begun();
  const bool is_holding_back = std::ranges::any_of(state.paced, [&](const ReplicationAction& paced) {
    return program_.steps_of(world, paced) != nullptr && world.is_possible(paced);
  });
  const std::uint64_t links = world.link_changes();
  for (const StepId step : turn.steps) play(state, step);
  state.is_over = state.is_void =
      is_holding_back && world.replication_waits_begun() > waits && world.time_passed() > before;
  if (world.link_changes() != links) take_over_threads(state);
}

void ScheduleSpace::play_action(State& state, Action action) {
  const auto channel = [&]() -> const Program::ChannelSteps& {
    return *program_.channel_steps(state.run.world, {Thread::apply, action.who, action.channel});
  };
  state.faults += action.kind >= Kind::crash ? 1 : 0;
  switch (action.kind) {
    case Kind::turn: return play_turn(state, action.who);
    case Kind::held_rollback:
      play(state, program_.clients[next_turn(state, action.who)->client].hold);
      return play_turn(state, action.who);
    case Kind::release_rollback: return play(state, program_.clients[action.who].release);
    case Kind::fetch: return play(state, channel().threads[0].step);
    case Kind::apply:
      return play(state, action.worker > 0 ? channel().workers[action.worker - 1] : channel().threads[1].step);
    case Kind::outwait_acknowledgements: return play(state, program_.servers[action.who].outwait_acknowledgements);
    case Kind::cut: return cut(state, action);
    case Kind::crash: return halt(state, action.who, program_.servers[action.who].crash);
    case Kind::power_loss: return halt(state, action.who, program_.servers[action.who].power_loss);
    case Kind::disconnect: return disconnect(state, action.who);
    case Kind::end_phase: return end_phase(state);
  }
}

/// Opening the connections first makes their ids, and the order in which they close, the same in every schedule.
void ScheduleSpace::begin_phase(State& state) {
  const Program::Phase& phase = program_.phases[state.phase];
  state.is_over = phase.threads.empty();
  state.turns.assign(phase.threads.size(), 0);
  if (state.is_over) return;
  for (const StepId step : phase.fixed) play(state, step);
  for (const Program::Thread& thread : phase.threads) {
    const Program::ClientSteps& own = program_.clients[thread.front().client];
    if (phase.threads.size() > 1 && state.run.find(own.client) == nullptr &&
        state.run.world.server(own.client.server).is_running)
      play(state, own.open);
  }
  take_over_threads(state);
}

void ScheduleSpace::end_phase(State& state) {
  state.abandoned.clear();
  for (const StepId step : program_.phases[state.phase].closing) play(state, step);
  for (const StepId step : std::exchange(state.heals, {})) play(state, step);
  for (const ReplicationAction& thread : std::exchange(state.paced, {})) {
    if (const Program::ThreadSteps* steps = program_.steps_of(state.run.world, thread)) play(state, steps->release);
  }
  ++state.phase;
  const std::vector<ReplicationAction> deferred = std::exchange(state.deferred, {});
  if (!program_.phases[state.phase].threads.empty()) {
    for (const ReplicationAction& thread : deferred) state.run.world.set_held(thread, false);
  }
  begin_phase(state);
}

/// The state's schedule, and the rest of the script as written.
Schedule ScheduleSpace::completed(const State& state) const {
  Schedule whole = state.schedule;
  const auto append = [&](const Schedule& steps) {
    std::ranges::copy_if(steps, std::back_inserter(whole), [&](StepId step) { return !is_moot(state, step); });
  };
  append(state.heals);
  for (const ReplicationAction& thread : state.paced) {
    if (const Program::ThreadSteps* steps = program_.steps_of(state.run.world, thread)) whole.push_back(steps->release);
  }
  for (std::size_t at = state.phase; at < program_.phases.size(); ++at) {
    const Program::Phase& phase = program_.phases[at];
    const bool has_begun = at == state.phase && !state.is_over;
    if (!has_begun) append(phase.fixed);
    for (std::size_t thread = 0; thread < phase.threads.size(); ++thread) {
      for (const Program::Turn& turn : std::span(phase.threads[thread]).subspan(has_begun ? state.turns[thread] : 0))
        append(turn.steps);
    }
    append(phase.closing);
  }
  return whole;
}

ScheduleSpace::Judgement ScheduleSpace::run(Schedule schedule) {
  ScheduledStatements parsed(schedule, parsed_);
  RunReport report = run_scenario(program_.scenario_of(schedule), overrides_, started_, parsed);
  if (report.refusal) throw Uncovered{*report.refusal, schedule};
  for (ServerId id = 0; id < open_orders_.size(); ++id) {
    if (report.world.server(id).instance.has_read_in_open_order) open_orders_[id] = true;
  }
  return {std::move(schedule), std::move(report)};
}

ScheduleSpace::Judgement ScheduleSpace::judge(const State& state) {
  Judgement judgement = run(completed(state));
  if (state.faults == 0 || !program_.expects || judgement.run.status() != ExitStatus::fault) return judgement;
  return run(excusing_lost_statements(judgement.schedule, judgement.run));
}

}  // namespace replsim
