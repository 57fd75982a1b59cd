#pragma once

#include <ostream>

#include "reports/quiz.hpp"
#include "reports/snapshot.hpp"

namespace replsim {

struct PageHead {
  /// Which view of page.js shows it: "runs", "lesson", "quiz", "course", "explore", "matrix", "failover" or "diagnose".
  std::string kind;
  std::string title;
  std::string report = "null";  // what the view needs beside the runs, as JSON
};

/// One self-contained page. Its data is JSON, which its script shows as text and never as markup.
class HtmlPage {
 public:
  /// Where a run's texts and findings are cut off.
  struct Limits {
    std::size_t characters = 0;
    std::size_t items = 0;
  };

  HtmlPage(const PageHead& head, Limits limits);
  HtmlPage(HtmlPage&& other) noexcept;
  HtmlPage& operator=(HtmlPage&& other) noexcept;
  ~HtmlPage();

  /// Without frames to follow, only its verdict is kept.
  void begin_run(const std::string& label, const RunReport& report, bool has_frames);
  /// Of the run that was begun last.
  void set_quiz(const Quiz& quiz);
  void add_frame(const TraceFrame& frame);
  /// The run's trouble starts at the frame that is added next.
  void mark_blamed();

  /// In bytes, at most.
  std::size_t size() const;
  void write(std::ostream& out) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace replsim
