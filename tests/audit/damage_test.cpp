// Logs that are joined, prefixed, wrapped or damaged give the same answer, or an open one.

#include <rapidcheck.h>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"
#include "tests/audit/audit.hpp"
#include "tests/encodings.hpp"

namespace replsim::test {
namespace {

using Lines = std::vector<std::string>;

struct Answer {
  bool is_open = true;
  std::set<std::string> risks;
};

Answer answer_to(const Scratch& scratch, const std::string& shop_name, std::string_view log) {
  const Ran ran =
      run({"audit", "--json", "--schema", root / "tests/data" / (shop_name + ".sql"), scratch.write("log", log)});
  if (ran.status == 2) return {};
  Answer answer{false};
  const auto json = nlohmann::json::parse(ran.out);
  for (const nlohmann::json& digest : json.at("statements")) {
    answer.is_open |= digest.at("verdict") == "unknown";
    if (digest.at("verdict") == "diverges") answer.risks.insert(digest.at("shape"));
  }
  return answer;
}

std::string sample_log(const std::string& shop_name, const std::string& name) {
  return read_text(root / "tests/data" / shop_name / name);
}

Lines lines_in(std::string_view text) {
  const std::vector<std::string_view> lines = split(text.substr(0, text.size() - 1), '\n');
  return {lines.begin(), lines.end()};
}

std::string text_from(const Lines& lines) { return join(lines, "\n") + '\n'; }

std::size_t below(std::size_t count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
}
std::string one_of(const Lines& choices) { return choices[below(choices.size())]; }

/// How much of the start of the line the server wrote around the client's SQL.
std::size_t framing_size(const std::string& line) {
  for (const std::string_view label : {" Query\t", "Statement: "}) {
    if (line.find(label) != std::string::npos) return line.find(label) + label.size();
  }
  return line.starts_with('#') || line.starts_with("SET timestamp=") || line == "/*!*/;" ? line.size() : 0;
}

/// To drop a whole entry, or the last lines of a statement, leaves a sound log of another workload, which no reader
/// could tell. So this drops the end of a line, or the start of what the server wrote around a statement.
void drop(Lines& lines) {
  const std::size_t at = below(lines.size() - 1);
  const std::size_t framing = framing_size(lines[at]);
  if (framing == 0 || below(3) == 0) {
    lines[at] += (framing == 0 ? " " : "") + lines[at + 1];
    lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(at) + 1);
  } else {
    const std::size_t end = below(2) == 0 ? framing : std::min(lines[at].find_first_of(" \t", below(framing)), framing);
    lines[at].erase(0, end);
  }
}

void prefix(Lines& lines) {
  const std::string start = one_of({"[12:01:33] ", "db1: ", "db-1  | ", "2026-12-29T10:00:00.123456789Z stdout F ",
                                    "Dec 29 10:00:00 db1 mysqld[7]: ", "> ", "  ", "17:", "| ", "\xC2\xA0"});
  const std::size_t first = below(lines.size());
  for (std::string& line : std::span(lines).subspan(first, 1 + below(lines.size() - first))) line.insert(0, start);
}

void wrap(Lines& lines) {
  std::string& line = lines[below(lines.size())];
  line.insert(std::min(line.find(' ', below(line.size() + 1)), line.size()), "\n");
}

void splice(Lines& lines, const Lines& other) {
  const std::size_t first = below(other.size());
  const auto part = std::span(other).subspan(first, 1 + below(std::min<std::size_t>(other.size() - first, 12)));
  lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(below(lines.size())), part.begin(), part.end());
}

const Lines shop_names{"shop-mysql-8.4", "shop-mariadb-10.11"};
const Lines log_names{"general.log", "slow.log", "binlog.txt", "error.log"};

}  // namespace

BOOST_AUTO_TEST_SUITE(audit_damage)

BOOST_AUTO_TEST_CASE(damage_gives_the_same_answer_or_an_open_one) {
  const Scratch scratch;
  std::map<std::string, Answer> clean;
  std::array<std::size_t, 2> by_openness{};
  BOOST_TEST(rc::check([&] {
    const std::string shop_name = one_of(shop_names);
    const std::string log = sample_log(shop_name, one_of(log_names));
    if (!clean.contains(log)) clean[log] = answer_to(scratch, shop_name, log);
    RC_ASSERT(!clean[log].is_open);
    Lines lines = lines_in(log);
    const std::size_t kind = below(4);
    kind == 3 ? splice(lines, lines_in(sample_log(shop_name, one_of(log_names))))
              : std::array{drop, prefix, wrap}[kind](lines);
    std::string text = text_from(lines);
    RC_LOG() << "changed at: "
             << text.substr(static_cast<std::size_t>(std::ranges::mismatch(text, log).in1 - text.begin()), 400);
    if (below(8) == 0) text = encoded(text, "UTF-16BE");
    if (below(8) == 0) text = gzipped(scratch, text);
    const Answer answer = answer_to(scratch, shop_name, text);
    ++by_openness[answer.is_open ? 1 : 0];
    // What is spliced in may bring risks of its own.
    RC_ASSERT(answer.is_open ||
              (kind == 3 ? std::ranges::includes(answer.risks, clean[log].risks) : answer.risks == clean[log].risks));
  }));
  BOOST_TEST(by_openness[0] > 20U);
  BOOST_TEST(by_openness[1] > 20U);
}

BOOST_AUTO_TEST_CASE(a_collectors_prefix_or_an_encoding_changes_nothing) {
  const Scratch scratch;
  const std::string& shop_name = shop_names.back();
  for (const std::string& name : log_names) {
    const std::string log = sample_log(shop_name, name);
    Lines variants{encoded(log, "UTF-16LE"), gzipped(scratch, log)};
    for (const std::string start :
         {"[12:01:33] ", "db-1  | 2026-12-29T10:00:00.1Z ", "Dec 29 10:00:00 db1 mysqld[7]: "}) {
      Lines lines = lines_in(log);
      for (std::string& line : lines) line.insert(0, start);
      variants.push_back(text_from(lines));
    }
    const Answer clean = answer_to(scratch, shop_name, log);
    for (const std::string& variant : variants) {
      const Answer answer = answer_to(scratch, shop_name, variant);
      BOOST_TEST((!answer.is_open && answer.risks == clean.risks), name << " as " << printable(variant.substr(0, 40)));
    }
  }
}

BOOST_AUTO_TEST_CASE(logs_of_every_kind_may_be_joined_or_interleaved) {
  const Scratch scratch;
  for (const std::string& shop_name : shop_names) {
    const std::string general = sample_log(shop_name, "general.log");
    const Answer clean = answer_to(scratch, shop_name, general);
    std::string joined;
    for (const std::string& name : log_names) joined += sample_log(shop_name, name);
    const Answer of_joined = answer_to(scratch, shop_name, joined);
    BOOST_TEST((!of_joined.is_open && std::ranges::includes(of_joined.risks, clean.risks)), shop_name);
    Lines lines = lines_in(general);
    for (std::string& line : lines)
      line += "\n2026-12-25T16:08:25.1Z 12 [Warning] [MY-010055] [Server] Aborted connection 3";
    const Answer interleaved = answer_to(scratch, shop_name, text_from(lines));
    BOOST_TEST((!interleaved.is_open && interleaved.risks == clean.risks), shop_name);
  }
}

BOOST_AUTO_TEST_CASE(an_unread_line_opens_the_answer_and_its_first_line) {
  const Scratch scratch;
  const std::string log =
      scratch.write("log", "\t\t 7 Qery\tDELETE FROM posts LIMIT 1\n\t\t 7 Query\tDELETE FROM tags\n");
  const Ran ran = run({"audit", "--schema", forum, log, "--junit", scratch.path("out.xml")});
  BOOST_TEST(ran.status == 3);
  BOOST_TEST(ran.out.starts_with("INCOMPLETE: 1 line not read, starting at " + log + ":1."), ran.out);
  BOOST_TEST(contains(ran.out, "50.0% of the input covered"));
  BOOST_TEST(contains(read_text(scratch.path("out.xml")), "errors=\"1\""));
  BOOST_TEST(audit_files({"--schema", forum, log, "--allow", scratch.path("allow"), "--update"}).status == 3);
}

BOOST_AUTO_TEST_CASE(a_dump_that_is_cut_short_leaves_the_answer_open) {
  const Scratch scratch;
  const std::string dump = read_text(root / "tests/data/shop-mysql-8.4.sql");
  const std::string log = scratch.write("log", "DELETE FROM coupons;");
  BOOST_TEST(audit_files({"--schema", scratch.write("whole.sql", dump), log}).status == 0);
  const std::string cut = dump.substr(0, dump.rfind("UNLOCK TABLES;"));
  BOOST_TEST(audit_files({"--schema", scratch.write("cut.sql", cut), log}).status == 3);
}

BOOST_AUTO_TEST_CASE(older_layouts_are_read) {
  const Scratch scratch;
  const std::string header = "# at 4\n#071208 12:12:12 server id 21  end_log_pos 28  Query\tthread_id=3\texec_time=0\n";
  for (const std::string& log : Lines{header + "use forum/*!*/;\nDELETE FROM posts\nLIMIT 1/*!*/;\n# End of log file\n",
                                      "# User: app[app] @ [192.0.2.1]\n# Thread_id: 1 Schema: forum\n# Query_time: "
                                      "0.1\nDELETE FROM posts LIMIT 1;\n",
                                      "051007   21:55:24\t     42 Query       DELETE FROM posts LIMIT 1\n",
                                      "091225 16:08:24 [Warning] Statement may not be safe to log in statement "
                                      "format.\n Statement: DELETE FROM posts "
                                      "LIMIT 1\nInnoDB: Starting shutdown...\n"}) {
    const Audited audited = audit_log(scratch, log);
    BOOST_TEST(audited.verdict("DELETE") == "diverges");
    BOOST_TEST(audited.json.at("covered").dump() == R"({"count":1,"of":1})");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
