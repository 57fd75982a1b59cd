#pragma once

#include <nlohmann/json.hpp>

#include "tests/commands.hpp"

namespace replsim::test {

inline const std::filesystem::path unapplied_events = root / "tests/data/failover";
inline const std::filesystem::path hard_inputs = root / "tests/data/faults/failover";

inline nlohmann::json rehearsed(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"failover", "--json"});
  const Ran ran = run(arguments);
  BOOST_TEST_REQUIRE(ran.status != 2, ran.err);
  return nlohmann::json::parse(ran.out);
}

/// The entry of the list that has that name. The test ends if there is none.
inline nlohmann::json named(const nlohmann::json& list, const std::string& name) {
  const auto found =
      std::find_if(list.begin(), list.end(), [&name](const nlohmann::json& one) { return one["name"] == name; });
  BOOST_TEST_REQUIRE((found != list.end()), "no " << name << " in " << list);
  return *found;
}

inline nlohmann::json follower_in(const nlohmann::json& result, const std::string& candidate,
                                  const std::string& follower) {
  return named(named(result["candidates"], candidate)["followers"], follower);
}

/// A runbook as the steps of a scenario.
inline std::string steps_of(const nlohmann::json& runbook) {
  std::string steps;
  for (const nlohmann::json& step : runbook["steps"]) {
    for (const nlohmann::json& statement : step["sql"]) {
      const auto text = statement.get<std::string>();
      steps += fmt::format("{}> {};\n{}\n", step["server"].get<std::string>(), text,
                           contains(text, "WAIT") ? ".expect rows (0)" : "");
    }
  }
  return steps;
}

}  // namespace replsim::test
