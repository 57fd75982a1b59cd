#pragma once

#include <array>
#include <string>
#include <vector>

namespace replsim {

/// What a learner can expect of a scenario. An .answer line names these, and quiz.js gives each its label.
inline constexpr std::array<std::string_view, 7> quiz_choices{
    "data-differs", "replication-stops", "event-loops", "write-lost", "gtids-wrong", "statement-fails", "other"};

/// What a scenario's .question and .answer lines say.
struct Quiz {
  std::string question;
  std::vector<std::string> right_choices;
  std::string explanation;
};

}  // namespace replsim
