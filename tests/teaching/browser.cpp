#include "tests/teaching/browser.hpp"

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <unistd.h>

namespace replsim::test {
namespace {

using Json = nlohmann::json;

std::string all_matching(const std::string& selector) {
  return "[...document.querySelectorAll(" + Json(selector).dump() + ")]";
}

}  // namespace

Browser::Browser(const std::string& folder) {
  BOOST_TEST_REQUIRE((pipe2(commands_.data(), O_CLOEXEC) == 0 && pipe2(replies_.data(), O_CLOEXEC) == 0));
  const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
  // Its sandbox refuses to run as root, which is what CI is.
  process_.emplace(
      std::vector<std::string>{"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                               "--disable-background-networking", "--no-proxy-server",
                               "--disable-ipc-flooding-protection", "--host-resolver-rules=MAP * ~NOTFOUND",
                               "--remote-debugging-pipe", "--window-size=1280,720", "--user-data-dir=" + folder},
      std::map<int, int>{{STDERR_FILENO, nowhere}, {3, commands_[0]}, {4, replies_[1]}});
  for (const int theirs : {nowhere, commands_[0], replies_[1]}) close(theirs);
  const Json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
  for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) call(method);
}

Browser::~Browser() {
  for (const std::string& complaint : complaints_) BOOST_ERROR(complaint);
  close(commands_[1]);  // at which it shuts down
  process_->wait();
  close(replies_[0]);
}

Json Browser::receive() {
  const std::optional<std::string> text = read_until(replies_[0], unread_, std::string_view("\0", 1));
  BOOST_TEST_REQUIRE(text.has_value(), "chromium does not answer; is it installed?");
  Json message = Json::parse(*text);
  const std::string event = message.value("method", "");
  has_loaded_ |= event == "Page.loadEventFired";
  const bool leaves_the_machine = event == "Network.requestWillBeSent" &&
                                  message["params"]["request"]["url"].get<std::string>().starts_with("http");
  if (leaves_the_machine || event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded")
    complaints_.push_back(*text);
  return message;
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  write_all(commands_[1], command.dump() + '\0');
  Json reply;
  while (reply = receive(), reply.value("id", 0) != last_id_) continue;
  BOOST_TEST_REQUIRE((reply.contains("result") && !reply["result"].contains("exceptionDetails")),
                     command.dump() << " gave " << reply.dump());
  return reply["result"];
}

void Browser::open(const std::string& path) {
  // By way of a blank page, since a change of fragment alone would load nothing.
  for (const std::string& url : {std::string("about:blank"), "file://" + path}) {
    has_loaded_ = false;
    call("Page.navigate", {{"url", url}});
    while (!has_loaded_ || evaluate("location.protocol") != url.substr(0, url.find(':') + 1)) receive();
  }
}

void Browser::back() {
  evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })");
}

void Browser::resize(int width, int height) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

Json Browser::evaluate(const std::string& expression) {
  return call("Runtime.evaluate",
              {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}})["result"]["value"];
}

void Browser::press(const std::string& key) {
  for (const char* type : {"rawKeyDown", "keyUp"}) call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
}

void Browser::click(const std::string& selector, const std::string& text) {
  evaluate(all_matching(selector) + ".find((one) => one.textContent.includes(" + Json(text).dump() + ")).click()");
}

std::string Browser::text(const std::string& selector) {
  return evaluate(all_matching(selector) + ".map((one) => one.textContent).join('\\n')");
}

int Browser::count(const std::string& selector) { return evaluate(all_matching(selector) + ".length"); }

}  // namespace replsim::test
