#pragma once

#include "sim/check/survey.hpp"
#include "sim/scene/detail.hpp"

/// Turns a world into what a page or the shell shows of it. Like the checkers, this only reads.
namespace replsim {

/// A world with the survey of it.
struct Sight {
  const Scenario& scenario;
  const World& world;
  const Survey& survey;
  Detail detail;
};

/// Of many servers, tables or rows, it keeps those that a fault is about.
Scene scene_of(const Sight& sight);

/// In log.cpp.
SceneEvent scene_of(const Event& event, const Group* group, const Policy& policy, const Detail& detail);
Few<SceneGroup> log_of(const Server& server, const Detail& detail);
/// In tables.cpp.
Few<SceneTable> tables_of(const Server& server, const Sight& sight);
SceneRow scene_of(const Row& row, const Detail& detail);
/// In connections.cpp. An applier is among them while it waits or holds something.
Few<SceneConnection> connections_of(const Server& server, const Detail& detail);
/// In decisions.cpp: what was logged, cached, left out or passed over between the two worlds.
Few<Decision> decisions_between(const World& before, const Sight& after, StepId step);

}  // namespace replsim
