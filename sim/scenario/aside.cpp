#include "sim/scenario/aside.hpp"

#include "model/base/text.hpp"
#include "sim/scenario/directive.hpp"

namespace replsim {
namespace {

/// Fills in all but the question. Throws Refusal.
Quiz parse_answer(const Aside& answer) {
  const std::string_view text = answer.argument();
  const std::size_t colon = text.find(':');
  require(colon != std::string_view::npos && !trim(text.substr(colon + 1)).empty(), directive_name(answer.text),
          "CHOICE[, CHOICE...]: EXPLANATION");
  Quiz quiz{.explanation = std::string(trim(text.substr(colon + 1)))};
  for (const std::string_view word : split(text.substr(0, colon), ',')) {
    if (!index_of_word(trim(word), quiz_choices))
      throw Refusal(fmt::format("'{}' is not one of a quiz's choices", trim(word)), trim(word),
                    "they are: " + join(std::vector<std::string>(quiz_choices.begin(), quiz_choices.end()), ", "));
    quiz.right_choices.push_back(lower(trim(word)));
  }
  return quiz;
}

}  // namespace

bool Aside::is(std::string_view directive) const { return same_word(directive_name(text), directive); }

std::string_view Aside::argument() const { return trim(text.substr(directive_name(text).size())); }

void check_story_directive(const Aside& aside) {
  if (aside.is(".answer")) parse_answer(aside);
  if (aside.is(".question")) require(!aside.argument().empty(), directive_name(aside.text), "TEXT");
  if (aside.is(".fault") || aside.is(".fix"))
    require(aside.argument().empty(), directive_name(aside.text), "alone on its line");
}

std::optional<Quiz> quiz_in(std::span<const Aside> asides) {
  std::optional<Quiz> quiz;
  std::string_view question;
  for (const Aside& aside : asides) {
    if (aside.is(".question")) question = aside.argument();
    if (aside.is(".answer")) quiz = parse_answer(aside);
  }
  if (!quiz || question.empty()) return std::nullopt;
  quiz->question = question;
  return quiz;
}

std::string narration_of(const Aside& aside) {
  if (aside.is(".question")) return fmt::format("Question: {}", aside.argument());
  if (aside.is(".answer")) return "Answer: " + parse_answer(aside).explanation;
  return std::string(aside.note());
}

}  // namespace replsim
