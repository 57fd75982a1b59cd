#pragma once

#include "tests/commands.hpp"
#include "tests/teaching/browser.hpp"

namespace replsim::test {

/// Visits every step of the run that is shown, and gives all the text that it saw.
inline const std::string visit_every_step = R"((() => {
  let seen = document.body.innerText;
  for (const item of document.querySelectorAll(".timeline li")) {
    item.click();
    seen += document.querySelector(".stage").textContent + (document.querySelector("img") ? "AN IMAGE" : "");
  }
  return seen;
})())";

struct Pages {
  /// Runs the command with --html, and opens its page.
  void show(std::vector<std::string> command, int status) {
    path = scratch.path(fmt::format("page{}.html", ++pages));
    command.insert(command.end(), {"--html", path});
    const Ran ran = run(command);
    BOOST_TEST_REQUIRE(ran.status == status, ran.out << ran.err);
    size = std::filesystem::file_size(path);
    browser.open(path);
  }
  void show_script(const std::string& script, int status) { show({"run", scratch.write("x.sql", script)}, status); }
  void check(const std::string& selector, std::string_view part) {
    const std::string text = browser.text(selector);
    BOOST_TEST(contains(text, part), selector << " lacks " << part << " in: " << text.substr(0, 2000));
  }
  /// Whether every element that matches, of which there must be one, lies within the window.
  bool is_in_view(const std::string& selector) {
    return browser.count(selector) > 0 &&
           browser.evaluate(fmt::format(R"([...document.querySelectorAll({})].every((one) => {{
             const box = one.getBoundingClientRect();
             return box.left >= 0 && box.top >= -1 && box.right <= innerWidth && box.bottom <= innerHeight;
           }}))",
                                        nlohmann::json(selector).dump())) == true;
  }

  Scratch scratch;
  Browser browser{scratch.path("profile")};
  std::string path;  // of the page that was shown last
  int pages = 0;
  std::size_t size = 0;
};

}  // namespace replsim::test
