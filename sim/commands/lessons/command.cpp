#include "sim/commands/lessons/command.hpp"

#include "model/base/text.hpp"
#include "reports/json_text.hpp"
#include "reports/text_layout.hpp"
#include "sim/io/output.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/course.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

/// So that semisync finds semi-sync and semi_sync.
std::string folded(std::string_view text) {
  std::string letters = lower(text);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

/// The topics, with only the lessons that have every word.
std::vector<Topic> search(std::span<const Topic> topics, std::span<const std::string> words) {
  std::vector<Topic> found;
  for (Topic topic : topics) {
    std::erase_if(topic.lessons, [&](const Lesson& lesson) {
      const std::string text = folded(fmt::format("{} {} {} {}", topic.name, topic.title, lesson.name, lesson.text));
      return std::ranges::any_of(
          words, [&text](const std::string& word) { return text.find(folded(word)) == std::string::npos; });
    });
    if (!topic.lessons.empty()) found.push_back(std::move(topic));
  }
  return found;
}

void write_topics(std::ostream& out, std::span<const Topic> topics) {
  constexpr std::size_t name_width = 31;
  for (const Topic& topic : topics) {
    out << topic.title << '\n';
    for (const Lesson& lesson : topic.lessons)
      out << fmt::format("  {:>3}  {:<{}} {}\n", lesson.number, lesson.name, name_width, lesson.title);
    out << '\n';
  }
  out << "replsim shell NAME steps through a lesson, and replsim run NAME --html FILE makes a page of it.\n";
}

Json lesson_json(const Lesson& lesson) {
  return {{"number", lesson.number}, {"name", lesson.name}, {"title", lesson.title}};
}

Json topics_json(std::span<const Topic> topics) {
  Json list = Json::array();
  for (const Topic& topic : topics) {
    Json own{{"name", topic.name}, {"title", topic.title}, {"summary", topic.summary}};
    for (const Lesson& lesson : topic.lessons) own["lessons"].push_back(lesson_json(lesson));
    list.push_back(std::move(own));
  }
  return {{"schema", 1}, {"topics", std::move(list)}};
}

void write_site(const std::filesystem::path& folder, const Console& console) {
  std::filesystem::create_directories(folder);
  std::vector<std::pair<const Topic*, const Lesson*>> pages;
  for (const Topic& topic : course()) {
    for (const Lesson& lesson : topic.lessons) pages.emplace_back(&topic, &lesson);
  }
  const auto link = [&pages](std::size_t at) { return at < pages.size() ? lesson_json(*pages[at].second) : Json(); };
  for (std::size_t at = 0; at < pages.size(); ++at) {
    const auto& [topic, lesson] = pages[at];
    const Json place{
        {"topic", topic->title}, {"number", lesson->number}, {"previous", link(at - 1)}, {"next", link(at + 1)}};
    const RunReport report = run_scenario(std::string(lesson->name), std::string(lesson->text));
    save_page(folder / fmt::format("{}.html", lesson->name), {"lesson", report.title, dump(place)},
              std::array{TracedRun{report.file, &report}});
  }
  save_page(folder / "index.html", {"course", "Replication pitfalls", dump(topics_json(course()))}, {});
  console.out << printable(
      fmt::format("Wrote {}. Open {}\n", count_of(pages.size() + 1, "page"), (folder / "index.html").string()));
}

}  // namespace

ExitStatus lessons_command(const LessonsOptions& options, const Console& console) {
  if (!options.html.empty()) {
    write_site(options.html, console);
  } else if (!options.show.empty()) {
    const Lesson* lesson = lesson_named(options.show);
    if (lesson == nullptr) throw Refusal("there is no lesson " + options.show, {}, suggest_lesson(options.show));
    console.out << lesson->text;
  } else {
    const bool has_appendix = options.lists_all || !options.words.empty();
    const std::vector<Topic> found =
        search(std::span(course()).first(course().size() - (has_appendix ? 0 : 1)), options.words);
    if (options.json) {
      console.out << dump(topics_json(found)) << '\n';
    } else if (found.empty()) {
      console.out << printable(fmt::format("No lesson has: {}\n", join(options.words, " ")));
    } else {
      write_topics(console.out, found);
    }
  }
  return ExitStatus::ok;
}

}  // namespace replsim
