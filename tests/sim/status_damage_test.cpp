// Damage to a status must never turn one confident answer into another.
//
// Left out is damage that no reader could detect, since its result is what other servers would truly have printed:
// characters lost from inside a line, and a cut that takes a server's heading together with its output.

#include <rapidcheck.h>
#include <zlib.h>

#include "tests/failover.hpp"

namespace replsim::test {
namespace {

using StatusLines = std::vector<std::string>;

StatusLines status_lines_of(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end() - 1};
}

std::size_t any_below(std::size_t end) { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end)); }

std::string in_utf16(std::string_view ascii) {
  std::string bytes;
  for (const char c : ascii) bytes.append({c, '\0'});
  return bytes;
}

void damage_line(std::string& line, std::size_t kind, const std::string& prefix, std::size_t width) {
  if (kind == 0) line.insert(0, prefix);
  for (std::size_t at = width; kind == 1 && at < line.size(); at += width + 1) line.insert(at, "\n");
  if (kind == 2) line += '\r';
  if (kind == 3) line = in_utf16(line);
}

/// Drops, prefixes, wraps, re-encodes or splices into a run of the lines.
void damage(StatusLines& lines) {
  const bool is_whole = any_below(4) == 0;
  const std::size_t start = is_whole ? 0 : any_below(lines.size());
  const std::size_t size = is_whole ? lines.size() : 1 + any_below(any_below(lines.size() - start) + 1);
  const auto first = lines.begin() + static_cast<std::ptrdiff_t>(start);
  const std::size_t kind = any_below(7);
  if (kind == 4 || kind == 5) {
    lines.erase(first, first + static_cast<std::ptrdiff_t>(size));
  } else if (kind == 6) {
    lines.insert(first,
                 *rc::gen::element<std::string>("ssh: connect to host db9 port 22: Connection timed out",
                                                "ERROR 2013 (HY000): Lost connection", "and then it stopped", "```",
                                                "== db9 ==", "--More--", *first, lines[any_below(lines.size())]));
  } else {
    const auto prefix = *rc::gen::element<std::string>("[12:01:33] ", "2026-12-25T16:08:24.85Z ", "db9: ", "> ", "# ",
                                                       "-- ", "$ ", "<dba> ", "17  ");
    const std::size_t width = 20 + any_below(120);
    for (std::string& line : std::span(lines).subspan(start, size)) damage_line(line, kind, prefix, width);
  }
}

struct DamagedStatus : Scratch {
  /// Saves the text plainly, with gzip, or as UTF-16.
  void save_as(const std::string& name, const std::string& text, std::size_t encoding) const {
    if (encoding != 1) return void(write(name, encoding == 2 ? "\xFF\xFE" + in_utf16(text) : text));
    gzFile file = gzopen(path(name).c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
  }

  /// The diagnosis, exit status and recommended server, or nothing if the answer is open or the input is refused.
  std::string answer_to(const std::map<std::string, StatusLines>& servers, bool is_paste, std::size_t encoding) const {
    std::vector<std::string> arguments{"failover", "--json"};
    std::map<std::string, std::string> files;
    for (const auto& [name, lines] : servers) {
      std::string& text = files[is_paste ? "paste.txt" : name + ".txt"];
      text += (is_paste ? "== " + name + " ==\n" : "") + join(lines, "\n") + "\n";
    }
    for (const auto& [name, text] : files) {
      save_as(name, text, encoding);
      arguments.push_back(path(name));
    }
    const Ran ran = run(arguments);
    if (ran.status > 1) return {};
    const nlohmann::json result = nlohmann::json::parse(ran.out);
    return fmt::format("{} {} {}", result["diagnosis"]["kind"].dump(), ran.status, result["recommended"].dump());
  }
};

BOOST_AUTO_TEST_SUITE(statuses)

BOOST_FIXTURE_TEST_CASE(damaged_status_gives_the_same_answer_or_no_confident_one, DamagedStatus) {
  std::vector<std::filesystem::path> folders{hard_inputs / "dead-relay", root / "tests/data/collected/mysql",
                                             root / "tests/data/collected/mariadb"};
  for (const auto& entry : std::filesystem::directory_iterator(unapplied_events)) folders.push_back(entry);
  std::ranges::sort(folders);
  BOOST_TEST(rc::check([&] {
    const std::filesystem::path& folder = folders[any_below(folders.size())];
    std::map<std::string, StatusLines> servers;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".txt") servers[entry.path().stem()] = status_lines_of(entry);
    }
    const bool is_paste = *rc::gen::arbitrary<bool>();
    const std::string intact = answer_to(servers, is_paste, 0);
    RC_ASSERT(!intact.empty());
    RC_ASSERT(answer_to(servers, is_paste, 1 + any_below(2)) == intact);
    auto& [name, lines] = *std::next(servers.begin(), static_cast<std::ptrdiff_t>(any_below(servers.size())));
    damage(lines);
    RC_LOG() << folder << name << (is_paste ? " in a paste\n" : "\n") << join(lines, "\n");
    const std::string answer = answer_to(servers, is_paste, 0);
    if (!answer.empty()) RC_ASSERT(answer == intact);
  }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
