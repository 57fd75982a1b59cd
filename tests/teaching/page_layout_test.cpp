// How pages behave in a window: their addresses, keys, narrow screens and drawings.

#include "tests/teaching/pages.hpp"

namespace replsim::test {
namespace {

/// Whether the page takes the key for itself, so that the browser will not scroll.
bool takes_key(Browser& browser, std::string_view key) {
  return browser.evaluate(fmt::format(
             "!document.dispatchEvent(new KeyboardEvent('keydown', {{key: '{}', cancelable: true}}))", key)) == true;
}

/// The words of prose that are drawn on two lines.
const std::string broken_words = R"((() => {
  const broken = [];
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/\b[A-Za-z]{2,}\b/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken.join(" ");
})())";

/// How many points along the arrows lie inside a box, and how many names stick out of theirs.
const std::string collisions = R"((() => {
  const boxes = [...document.querySelectorAll(".topology rect")].map((rect) => rect.getBBox());
  const isInside = ({x, y}) => boxes.some((box) => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y && y < box.y + box.height);
  let count = [...document.querySelectorAll(".topology .name")].filter((name) => name.getBBox().width > boxes[0].width).length;
  for (const path of document.querySelectorAll(".topology path")) {
    for (let along = 0; along < path.getTotalLength(); along += 3) count += isInside(path.getPointAtLength(along));
  }
  return count;
})())";

BOOST_FIXTURE_TEST_SUITE(page_layout, Pages)

BOOST_AUTO_TEST_CASE(the_address_holds_the_cell_and_the_step) {
  show({"matrix", root / "scenarios/demo.sql", "--profile", "mysql-8.4,mysql-5.7"}, 1);
  browser.click(".grid td.good button");
  browser.press("ArrowLeft");
  browser.press("ArrowLeft");
  const std::string fragment = browser.evaluate("location.hash");
  browser.back();
  check(".counter", "Step 4 of 4");
  browser.back();
  check(".counter", "The end");
  browser.back();
  check("h2", "mysql-8.4 STATEMENT");
  browser.open(path + fragment);
  check("h2", "mysql-8.4 ROW");
  check(".counter", "Step 3 of 4");
  browser.open(path + "#cell=none&step=x");
  check("h2", "mysql-8.4 STATEMENT");
}

BOOST_AUTO_TEST_CASE(the_address_holds_the_candidate_and_the_guess) {
  show({"failover", root / "tests/data/failover/lagging-dead-source"}, 0);
  browser.click(".candidates button", "s3");
  BOOST_TEST(browser.evaluate("location.hash") == "#candidate=s3");
  browser.open(path + "#candidate=s3");
  check("h2", "If s3 is promoted");
  show({"run", "wait-point"}, 0);
  browser.click(".guess button", "lost");
  browser.open(path + browser.evaluate("location.hash").get<std::string>());
  check(".verdict", "Right.");
}

BOOST_AUTO_TEST_CASE(a_run_below_the_window_is_brought_into_view_and_leaves_the_keys_alone_until_then) {
  show({"matrix", root / "scenarios/demo.sql", "1", "2", "3", "4", "5", "6", "7", "8"}, 1);
  BOOST_TEST_REQUIRE(!is_in_view(".controls"));
  for (const char* key : {"PageDown", "Home", "End"}) BOOST_TEST(!takes_key(browser, key), key);
  browser.click(".grid td.bad button");
  BOOST_TEST(is_in_view(".controls"));
  for (const char* key : {"PageDown", "Home", "End"}) BOOST_TEST(takes_key(browser, key), key);
}

BOOST_AUTO_TEST_CASE(a_narrow_step_list_keeps_the_current_step_in_view) {
  for (const int width : {990, 700, 390}) {
    browser.resize(width, 800);
    show({"run", "errant-and-purged"}, 0);
    for (int step = 1; step < browser.count(".timeline li"); ++step) {
      browser.press("ArrowRight");
      BOOST_TEST(browser.evaluate(R"((() => {
        const [list, item] = [".timeline", "[aria-current]"].map((one) => document.querySelector(one).getBoundingClientRect());
        return item.top >= list.top - 1 && item.bottom <= list.bottom + 1;
      })())") == true,
                 width << " px, step " << step);
    }
  }
}

BOOST_AUTO_TEST_CASE(no_page_breaks_a_word_or_overflows_on_a_phone) {
  browser.resize(390, 800);
  const std::vector<std::pair<std::vector<std::string>, int>> commands{
      {{"run", root / "scenarios/demo.sql"}, 1},
      {{"run", "wait-point"}, 0},
      {{"matrix", root / "scenarios/demo.sql"}, 1},
      {{"explore", root / "tests/scenarios/counter-in-myisam.sql", "--set", "binlog_format=STATEMENT"}, 1},
      {{"failover", root / "tests/data/failover/lagging-dead-source", "--promote", "s2"}, 0},
      {{"diagnose", root / "tests/data/incidents/drift-partial-json"}, 1}};
  for (const auto& [command, status] : commands) {
    show(command, status);
    browser.evaluate("document.querySelector('h1').remove()");  // a path, which may break anywhere
    BOOST_TEST(browser.evaluate(broken_words).get<std::string>() == "", command.front());
    BOOST_TEST(browser.evaluate("document.documentElement.scrollWidth").get<int>() <= 390, command.front());
  }
}

BOOST_AUTO_TEST_CASE(a_topology_shows_whole_names_and_no_arrow_crosses_a_box) {
  const std::string servers =
      ".server a\n.server prod-mysql-replica-01\n.server prod-mysql-replica-02.eu-west-1.internal.example\n"
      ".server r1\n.server r2\n.server z\n.replicate a -> r1 -> r2\n"
      ".replicate a -> prod-mysql-replica-01 -> prod-mysql-replica-02.eu-west-1.internal.example";
  for (const char* links : {" -> a\n", "\n.replicate z -> r2 channel=z\n.replicate r2 -> a\n",
                            "\n.replicate prod-mysql-replica-01 -> r1 channel=x\n.replicate z -> r1 channel=z\n"}) {
    show_script(servers + links + "SELECT 1;", 0);
    BOOST_TEST(browser.evaluate(collisions).get<int>() == 0, links);
    check(".topology", "prod-mysql-replica-01");
    check(".topology", "prod-mysql-replica-02.eu-west-1.internal.example");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
