#include "sim/scenario/course.hpp"

#include "model/base/text.hpp"
#include "reports/embedded.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {
namespace {

/// A folder or file is named by its place in the order, and then by its own name.
std::string_view without_number(std::string_view name) {
  return is_digit(name.front()) ? name.substr(name.find('-') + 1) : name;
}

std::vector<Topic> read_course() {
  std::vector<Topic> topics;
  std::size_t count = 0;
  for (const EmbeddedFile& file : course_files()) {
    const std::vector<std::string_view> path = split(file.path, '/');
    if (topics.empty() || topics.back().name != without_number(path[0])) topics.push_back({without_number(path[0])});
    Topic& topic = topics.back();
    const std::vector<std::string_view> lines = split(file.text, '\n');
    if (path[1] == "topic.txt") {
      topic.title = trim(lines.at(0));
      topic.summary = trim(lines.at(1));
    } else {
      topic.lessons.push_back({++count, without_number(path[1].substr(0, path[1].rfind('.'))),
                               trim(lines.at(0).substr(std::string_view(".title").size())), file.text});
    }
  }
  return topics;
}

template <typename Matches>
const Lesson* first_lesson(Matches matches) {
  for (const Topic& topic : course()) {
    if (const auto found = std::ranges::find_if(topic.lessons, matches); found != topic.lessons.end()) return &*found;
  }
  return nullptr;
}

bool is_file(const std::string& name) {
  std::error_code unknown;
  return name == "-" || (std::filesystem::exists(name, unknown) && !std::filesystem::is_directory(name, unknown));
}

}  // namespace

const std::vector<Topic>& course() {
  static const std::vector<Topic> topics = read_course();
  return topics;
}

const Lesson* find_lesson(const std::string& name) { return is_file(name) ? nullptr : lesson_named(name); }

const Lesson* lesson_named(std::string_view name) {
  return first_lesson(
      [&name](const Lesson& lesson) { return same_word(lesson.name, name) || std::to_string(lesson.number) == name; });
}

const Lesson* lesson_with_text(std::string_view text) {
  return first_lesson([text](const Lesson& lesson) { return lesson.text == text; });
}

std::string suggest_lesson(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Topic& topic : course()) std::ranges::transform(topic.lessons, std::back_inserter(names), &Lesson::name);
  return suggest(name, names);
}

std::string read_script(const std::string& name) {
  if (const Lesson* lesson = find_lesson(name)) return std::string(lesson->text);
  try {
    return read_text(name);
  } catch (const Refusal& refusal) {
    if (is_file(name) || name.find('/') != std::string::npos) throw;
    if (parse_integer(name))
      throw Refusal(refusal.what(), {}, "nor is it a lesson's number: replsim lessons lists them");
    const std::string guess = suggest_lesson(name.substr(0, name.rfind(".sql")));
    throw Refusal(refusal.what(), {}, guess.empty() ? "" : "nor is it a lesson's name: " + guess);
  }
}

}  // namespace replsim
