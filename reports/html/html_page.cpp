#include "reports/html/html_page.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/value/collation.hpp"
#include "reports/embedded.hpp"
#include "reports/html/frame_json.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

constexpr std::size_t largest_text = std::size_t{1} << 30U;

/// No text can then end the script element that holds it, or open a comment in it.
std::string script_safe(const Json& value) { return boost::replace_all_copy(dump(value), "<", "\\u003c"); }

std::string files_ending_in(std::string_view extension) {
  std::string text;
  for (const EmbeddedFile& file : page_files()) {
    if (file.path.ends_with(extension)) text += file.text;
  }
  return text;
}

/// The page as it is before and after its data.
const std::pair<std::string, std::string>& frame_of_page() {
  static const std::pair<std::string, std::string> halves = [] {
    constexpr std::string_view slot = "{{data}}";
    std::string page = files_ending_in(".html");
    boost::replace_first(page, "/*{{style}}*/", files_ending_in(".css"));
    boost::replace_first(page, "/*{{script}}*/", files_ending_in(".js"));
    return std::pair{page.substr(0, page.find(slot)), page.substr(page.find(slot) + slot.size())};
  }();
  return halves;
}

std::string shortened(const std::string& text, std::size_t most) {
  const std::size_t end = text.size() <= most ? text.size() : character_offset(text, most, Charset::utf8mb4);
  if (end >= text.size()) return printable(text);
  return fmt::format("{}… ({} more bytes)", printable(std::string_view(text).substr(0, end)), text.size() - end);
}

}  // namespace

/// Most of a frame is as it was in the last one, so each object or list is kept once, and stands elsewhere as {"$": N}.
struct HtmlPage::Data {
  Json share(Json value, std::size_t most_characters) {
    constexpr std::size_t reference_bytes = 16;
    if (value.is_string()) return shortened(value.get_ref<const std::string&>(), most_characters);
    if (!value.is_structured()) return value;
    for (Json& part : value) part = share(std::move(part), most_characters);
    std::string text = script_safe(value);
    if (text.size() <= reference_bytes) return value;
    const auto [entry, is_new] = numbers.try_emplace(std::move(text), numbers.size());
    if (is_new) pool.append(pool.empty() ? "" : ",\n").append(entry->first);
    return {{"$", entry->second}};
  }

  Limits limits;
  Json root;
  std::size_t root_bytes = 0;
  std::map<std::string, std::size_t> numbers;
  std::string pool;
};

HtmlPage::HtmlPage(const PageHead& head, Limits limits) : data_(std::make_unique<Data>(Data{limits})) {
  data_->root = {{"kind", head.kind},
                 {"title", shortened(head.title, limits.characters)},
                 {"report", data_->share(Json::parse(head.report), largest_text)},
                 {"runs", Json::array()}};
  data_->root_bytes = script_safe(data_->root).size();
}

HtmlPage::HtmlPage(HtmlPage&& other) noexcept = default;
HtmlPage& HtmlPage::operator=(HtmlPage&& other) noexcept = default;
HtmlPage::~HtmlPage() = default;

void HtmlPage::begin_run(const std::string& label, const RunReport& report, bool has_frames) {
  Json outcome = outcome_json(report, has_frames ? data_->limits.items : 0);
  outcome["label"] = label;
  const Json run{{"outcome", data_->share(std::move(outcome), data_->limits.characters)},
                 {"blamed", nullptr},
                 {"frames", Json::array()}};
  data_->root_bytes += script_safe(run).size() + 1;
  data_->root["runs"].push_back(run);
}

void HtmlPage::set_quiz(const Quiz& quiz) {
  Json reference =
      data_->share({{"question", quiz.question}, {"right", quiz.right_choices}, {"explanation", quiz.explanation}},
                   data_->limits.characters);
  data_->root_bytes += script_safe(Json{{"quiz", reference}}).size();
  data_->root["runs"].back()["quiz"] = std::move(reference);
}

void HtmlPage::add_frame(const TraceFrame& frame) {
  Json reference = data_->share(frame_json(frame), data_->limits.characters);
  data_->root_bytes += script_safe(reference).size() + 1;
  data_->root["runs"].back()["frames"].push_back(std::move(reference));
}

void HtmlPage::mark_blamed() {
  Json& run = data_->root["runs"].back();
  run["blamed"] = run["frames"].size();
}

std::size_t HtmlPage::size() const {
  constexpr std::size_t punctuation = 32;
  return frame_of_page().first.size() + frame_of_page().second.size() + data_->root_bytes + data_->pool.size() +
         punctuation;
}

void HtmlPage::write(std::ostream& out) const {
  out << frame_of_page().first << R"({"page":)" << script_safe(data_->root) << R"(,"pool":[)" << data_->pool << "]}"
      << frame_of_page().second;
}

}  // namespace replsim
