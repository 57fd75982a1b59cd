// The pages that a learner meets.

#include "sim/scenario/course.hpp"
#include "tests/teaching/pages.hpp"

namespace replsim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(course_pages, Pages)

BOOST_AUTO_TEST_CASE(a_lesson_hides_its_faults_until_the_learner_has_guessed) {
  show({"run", "write-on-a-replica"}, 0);
  check(".counter", "Step 1 of");
  browser.press("End");
  BOOST_TEST(browser.count(".finding, .jump, .flag:not(:empty)") == 0);
  browser.click(".guess button", "loops");
  check(".verdict", "Not \"An event loops\".");
  browser.click("button.jump");
  check(".statement", "DELETE FROM coupons");
}

BOOST_AUTO_TEST_CASE(the_fault_that_a_lesson_teaches_is_a_right_answer) {
  for (const auto& [lesson, guess] : {std::pair{"wait-point", "A write is lost"},
                                      {"replay-with-gtids", "GTIDs go wrong"},
                                      {"skip-replication", "Data differs silently"},
                                      {"parallel-workers", "Data differs silently"},
                                      {"delayed-replica", "A write is lost"}}) {
    show({"run", lesson}, 0);
    browser.click(".guess button", guess);
    check(".verdict", "✓ Right.");
  }
}

BOOST_AUTO_TEST_CASE(a_quiz_takes_a_stated_answer_and_else_goes_by_the_findings) {
  const std::string script =
      "SET binlog_format = STATEMENT;\nCREATE TABLE t (v CHAR(36));\nINSERT INTO t VALUES (UUID());\n";
  show({"run", "--quiz", scratch.write("x.sql", script)}, 1);
  browser.click(".guess button", "Data differs");
  check(".verdict", "Right. Data differs silently.");
  show({"run", "--quiz", scratch.write("x.sql", script + ".question <b>Well?\n.answer other, write-lost: <i>So.")}, 1);
  check(".guess strong", "<b>Well?");
  browser.click(".guess button", "Data differs");
  check(".verdict", "✗ Not");
  BOOST_TEST(browser.text(".explanation") == "<i>So.");
}

BOOST_AUTO_TEST_CASE(every_step_of_every_page_of_the_course_is_drawn) {
  BOOST_TEST_REQUIRE(run({"lessons", "--html", scratch.path("site")}).status == 0);
  browser.open(scratch.path("site/index.html"));
  const std::vector<std::string> links =
      browser.evaluate("[...document.links].map((link) => link.getAttribute('href'))");
  BOOST_TEST(links.size() == course().back().lessons.back().number);
  for (std::size_t at = 0; at < links.size(); ++at) {
    BOOST_TEST_INFO_SCOPE(links[at]);
    browser.open(scratch.path("site/" + links[at]));
    if (at + 1 < course().back().lessons.front().number) {
      browser.click(".guess button", "Something else");
      const std::string_view text = lesson_named(std::to_string(at + 1))->text;
      int marks = 0;
      for (std::size_t next = 0; (next = text.find("\n.fault\n", next)) != std::string_view::npos; ++next) ++marks;
      BOOST_TEST(browser.count(".flag:not(:empty)") == marks);
      BOOST_TEST(browser.count(".jump") == 1);
    }
    const std::string seen = browser.evaluate(visit_every_step);
    for (const char* unwanted : {"AS EXPECTED", "undefined", "[object", "${"})
      BOOST_TEST(!contains(seen, unwanted), unwanted);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
