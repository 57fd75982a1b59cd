#pragma once

#include <optional>
#include <span>

#include "model/base/provenance.hpp"
#include "reports/quiz.hpp"

/// The directives that are no steps, but stand between two: prose for a reader, and the bounds of a block.
namespace replsim {

struct Aside {
  StepId before = 0;
  std::string_view text;

  bool is(std::string_view directive) const;
  /// What follows its first word.
  std::string_view argument() const;
  /// Empty unless it is a .note.
  std::string_view note() const { return is(".note") ? argument() : ""; }
};

/// The asides that only tell a story, and that no run depends on.
inline constexpr std::array<std::string_view, 5> story_directives{".note", ".question", ".answer", ".fault", ".fix"};

/// Throws Refusal for one that is malformed.
void check_story_directive(const Aside& aside);
/// From the last .question and .answer, if there is one of each.
std::optional<Quiz> quiz_in(std::span<const Aside> asides);
/// What the shell prints for it, which may be nothing.
std::string narration_of(const Aside& aside);

}  // namespace replsim
