#pragma once

#include <nlohmann/json.hpp>

#include "tests/process.hpp"

namespace replsim::test {

/// Headless Chromium, driven through its DevTools protocol over a pipe.
class Browser {
 public:
  /// It keeps its profile in that folder.
  explicit Browser(const std::string& folder);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  /// Fails the test if any page has logged or thrown an error, or asked for anything but a file.
  ~Browser();

  /// Loads it afresh. The path may end in a fragment, such as #step=2.
  void open(const std::string& path);
  /// Goes back in the page's history, and waits for the page to have answered that.
  void back();
  void resize(int width, int height);
  /// A promise is awaited.
  nlohmann::json evaluate(const std::string& expression);
  void press(const std::string& key);
  /// The first element that matches and whose text has `text`.
  void click(const std::string& selector, const std::string& text = "");
  /// Of all the elements that match, a line each.
  std::string text(const std::string& selector);
  int count(const std::string& selector);

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();

  std::array<int, 2> commands_{};
  std::array<int, 2> replies_{};
  std::optional<Process> process_;
  std::string unread_;
  std::string session_;
  int last_id_ = 0;
  bool has_loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace replsim::test
