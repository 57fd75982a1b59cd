#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "sim/scenario/course.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

std::vector<Lesson> lessons_of(std::span<const Topic> topics) {
  std::vector<Lesson> all;
  for (const Topic& topic : topics) all.insert(all.end(), topic.lessons.begin(), topic.lessons.end());
  return all;
}

BOOST_AUTO_TEST_SUITE(lessons)

BOOST_AUTO_TEST_CASE(each_holds_and_has_a_name_of_its_own) {
  for (const Lesson& lesson : lessons_of(course())) {
    const Ran ran = run({"run", std::string(lesson.name)});
    BOOST_TEST(ran.out.starts_with("AS EXPECTED"), lesson.name << ": " << ran.out << ran.err);
    BOOST_TEST((lesson.text.starts_with(".title ") && contains(lesson.text, "\n.note ")), lesson.name);
    BOOST_TEST(lesson_named(lesson.name)->number == lesson.number, lesson.name);
  }
  BOOST_TEST(course().back().lessons.size() == all_rules().size());
}

BOOST_AUTO_TEST_CASE(each_states_its_quiz_and_checks_its_fault_and_then_its_fix) {
  const std::vector<Lesson> lessons = lessons_of(std::span(course()).first(course().size() - 1));
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / "scenarios"))
    files += entry.path().extension() == ".sql" && std::filesystem::exists(entry.path().parent_path() / "topic.txt")
                 ? 1U
                 : 0U;
  BOOST_TEST(lessons.size() + all_rules().size() == files);
  for (const Lesson& lesson : lessons) {
    const std::size_t fix = lesson.text.find("\n.fix\n");
    BOOST_TEST_REQUIRE(fix != std::string_view::npos, lesson.name);
    BOOST_TEST(contains(lesson.text.substr(0, fix), "\n.fault\n"), lesson.name);
    BOOST_TEST(quiz_in(scenario_from("lesson", std::string(lesson.text)).asides).has_value(), lesson.name);
    BOOST_TEST((contains(lesson.text.substr(0, fix), ".expect") && contains(lesson.text.substr(fix), ".expect")),
               lesson.name);
  }
}

BOOST_AUTO_TEST_CASE(a_malformed_quiz_is_refused) {
  const Scratch scratch;
  for (const auto& [line, message] : {std::pair{".answer lost: It is gone.", "'lost' is not one of a quiz's choices"},
                                      {".answer write-lost", "CHOICE[, CHOICE...]: EXPLANATION"},
                                      {".question", "TEXT"},
                                      {".fault here", "alone on its line"}}) {
    const Ran ran = run({"run", scratch.write("x.sql", fmt::format("SELECT 1;\n{}\n", line))});
    BOOST_TEST((ran.status == 2 && contains(ran.err, "x.sql:2:") && contains(ran.err, message)), ran.err);
  }
}

BOOST_AUTO_TEST_CASE(the_shell_asks_and_answers_and_shows_the_values_of_references) {
  const Scratch scratch;
  const std::string out =
      run_shell_script(scratch.path(""), fmt::format("echo .next 99 | '{}' shell delayed-replica", REPLSIM_PROGRAM))
          .out;
  BOOST_TEST((contains(out, "-- Question: ") && out.find("-- Question: ") < out.find("-- Answer: ")), out);
  BOOST_TEST((contains(out, "-- Answer: ") && contains(out, "'00000000-0000-0000-0000-000000000001:3'")), out);
}

BOOST_AUTO_TEST_CASE(they_are_listed_in_order_and_searched) {
  const std::string list = run({"lessons"}).out;
  BOOST_TEST(list.starts_with("Logging formats\n    1  statement-or-row "));
  BOOST_TEST(!contains(list, "drop-is-atomic"));
  BOOST_TEST(contains(run({"lessons", "--all"}).out, "drop-is-atomic"));
  const std::string found = run({"lessons", "ERRANT", "13114"}).out;
  BOOST_TEST((contains(found, "errant-and-purged") && !contains(found, "errant-transaction")));
  BOOST_TEST(run({"lessons", "zebra"}).out == "No lesson has: zebra\n");
  BOOST_TEST(run({"lessons", "--show", "1"}).out == read_text(root / "scenarios/01-formats/01-statement-or-row.sql"));
}

BOOST_AUTO_TEST_CASE(each_command_takes_a_name_for_a_file) {
  BOOST_TEST(run({"run", "Job-Queue", "2"}).status == 0);
  BOOST_TEST(run({"explore", "counter-in-myisam"}).out.starts_with("HOLDS"));
  BOOST_TEST(run({"matrix", "job-queue", "--profile", "mysql-8.4"}).out.starts_with("NOT OK: 1 ok, 2 with faults"));
  BOOST_TEST(
      contains(run({"failover", "empty-transaction"}).out, "For a planned switchover, replica is the best candidate"));
  BOOST_TEST(run({"policy", "diff", "mysql-8.4", "mysql-8.4", "job-queue", "--depth", "1"}).status == 0);
  BOOST_TEST(contains(run({"run", "job-qeue"}).err, "did you mean job-queue?"));
}

BOOST_AUTO_TEST_CASE(a_copy_of_the_program_has_them_and_prefers_a_file) {
  const Scratch scratch;
  std::filesystem::copy_file(REPLSIM_PROGRAM, scratch.path("replsim"));
  BOOST_TEST(run_shell_script(scratch.path(""), "./replsim run triggers").out.starts_with("AS EXPECTED"));
  scratch.write("triggers", "SELECT 1;");
  BOOST_TEST(run_shell_script(scratch.path(""), "./replsim run triggers").out.starts_with("OK"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
