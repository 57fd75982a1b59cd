#pragma once

#include <span>
#include <string>
#include <vector>

/// The lessons of scenarios/, which the program carries with it.
namespace replsim {

struct Lesson {
  std::size_t number = 0;
  std::string_view name;
  std::string_view title;
  std::string_view text;
};

struct Topic {
  std::string_view name;
  std::string_view title;
  std::string_view summary;
  std::vector<Lesson> lessons;
};

/// In order. The last topic is the appendix, with an example of each rule.
const std::vector<Topic>& course();

/// By its name or number, in any letter case; or null.
const Lesson* lesson_named(std::string_view name);
/// Likewise, unless a file has that name.
const Lesson* find_lesson(const std::string& name);
/// The lesson whose text that is, or null.
const Lesson* lesson_with_text(std::string_view text);
/// "did you mean X?", or nothing.
std::string suggest_lesson(std::string_view name);

/// The text of a file, of standard input for "-", or of the lesson of that name. Throws Refusal.
std::string read_script(const std::string& name);

}  // namespace replsim
