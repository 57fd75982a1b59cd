#include "sim/commands/shell/line_editor.hpp"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <histedit.h>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

constexpr int history_lines = 2000;

std::string history_path() {
  if (const char* named = std::getenv("REPLSIM_HISTFILE")) return named;
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.replsim_history";
}

/// As the mysql client does, since people paste what they run in production.
bool may_hold_password(std::string_view line) {
  const std::string folded = lower(line);
  return folded.find("password") != std::string::npos || folded.find("identified") != std::string::npos;
}

/// Has the terminal bracket what is pasted, so that its tabs and line ends are not taken for keys.
void set_bracketed_paste(bool is_on) {
  const char* terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) != "dumb")
    std::fputs(is_on ? "\x1B[?2004h" : "\x1B[?2004l", stdout);
  std::fflush(stdout);
}

unsigned char insert_pasted(EditLine* editor, int /*key*/) {
  constexpr std::wstring_view ending = L"\x1B[201~";
  std::wstring text;
  for (wchar_t next = 0, last = 0; !text.ends_with(ending) && el_wgetc(editor, &next) == 1; last = next) {
    if (next != L'\n' || last != L'\r') text += next == L'\r' ? L'\n' : next;
  }
  text.resize(text.size() - std::min(text.size(), ending.size()));
  el_winsertstr(editor, text.c_str());
  return CC_REFRESH;
}

/// While one lasts, SIGINT ends the read and not the process.
class Interruptible {
 public:
  Interruptible() {
    struct sigaction interrupt {};
    interrupt.sa_handler = [](int /*signal*/) {};
    sigaction(SIGINT, &interrupt, &before_);
  }
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible() { sigaction(SIGINT, &before_, nullptr); }

 private:
  struct sigaction before_ {};
};

}  // namespace

struct LineEditor::State {
  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* prompt_of(EditLine* editor) { return of(editor).prompt.data(); }

  /// Goes as far as the words agree, and lists them if that is no further.
  static unsigned char complete_word(EditLine* editor, int /*key*/) {
    const LineInfo* line = el_line(editor);
    const std::string_view before(line->buffer, line->cursor);
    const auto [typed, words] = of(editor).complete(before);
    if (words.empty()) return CC_REFRESH_BEEP;
    std::string common = words.front();
    for (const std::string& word : words) common.erase(std::ranges::mismatch(common, word).in1, common.end());
    if (words.size() > 1 && common.size() <= typed) {
      std::printf("\n%s\n", printable(join(words, "  ")).c_str());
      return CC_REDISPLAY;
    }
    el_deletestr(editor, static_cast<int>(width_of(before.substr(before.size() - typed))));
    el_insertstr(editor, (words.size() == 1 ? common + ' ' : common).c_str());
    return CC_REFRESH;
  }

  static unsigned char drop_entry(EditLine* editor, int /*key*/) {
    of(editor).is_dropped = true;
    return CC_EOF;
  }

  Completer complete;
  std::string prompt;
  std::string path = history_path();
  std::unique_ptr<History, decltype(&history_end)> past{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{nullptr, el_end};
  HistEvent event{};
  bool is_secret = false;   // the entry so far
  bool is_dropped = false;  // by Ctrl-C, during this read
};

LineEditor::LineEditor(Completer complete) : state_(std::make_unique<State>(State{std::move(complete)})) {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // as all our input is
  history(state_->past.get(), &state_->event, H_SETSIZE, history_lines);
  history(state_->past.get(), &state_->event, H_SETUNIQUE, 1);
  history(state_->past.get(), &state_->event, H_LOAD, state_->path.c_str());
  state_->editor.reset(el_init("replsim", stdin, stdout, stderr));
  EditLine* editor = state_->editor.get();
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_PROMPT, State::prompt_of);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, state_->past.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a word", State::complete_word);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_set(editor, EL_ADDFN, "insert-pasted", "Insert pasted text as it is", insert_pasted);
  el_set(editor, EL_BIND, "\\e[200~", "insert-pasted", nullptr);
  el_set(editor, EL_SETTY, "-d", "-icrnl", "-inlcr", nullptr);  // so that a pasted CRLF can be told from two line ends
  // Ctrl-C is read as a key, since a signal that came between two reads of the terminal would be lost.
  el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
  el_set(editor, EL_ADDFN, "drop-entry", "Drop the entry", State::drop_entry);
  el_set(editor, EL_BIND, "^C", "drop-entry", nullptr);
  el_source(editor, nullptr);
  set_bracketed_paste(true);
}

LineEditor::~LineEditor() { set_bracketed_paste(false); }

LineEditor::Input LineEditor::read(std::string prompt, bool continues) {
  state_->prompt = std::move(prompt);
  const Interruptible interruptible;
  int size = 0;
  const char* typed = el_gets(state_->editor.get(), &size);
  if (typed == nullptr) {
    const bool is_interrupt = std::exchange(state_->is_dropped, false) || (size < 0 && errno == EINTR);
    std::puts(is_interrupt ? "^C" : "");
    return {is_interrupt ? Input::Kind::interrupt : Input::Kind::end};
  }
  std::string line(typed);
  if (line.ends_with('\n')) line.pop_back();
  state_->is_secret = (continues && state_->is_secret) || may_hold_password(line);
  if (!trim(line).empty() && !state_->is_secret) {
    history(state_->past.get(), &state_->event, H_ENTER, line.c_str());
    history(state_->past.get(), &state_->event, H_SAVE, state_->path.c_str());
  }
  return {Input::Kind::line, std::move(line)};
}

}  // namespace replsim
