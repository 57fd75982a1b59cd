#include "sim/commands/verify/weights.hpp"

#include "model/base/text.hpp"
#include "model/value/weight_table.hpp"
#include "sim/commands/verify/real/real_server.hpp"

namespace replsim {
namespace {

using WeightRun = WeightTable::Run;

std::size_t digits_in_weight(Collation collation) {
  return max_bytes_per_character(charset_of(collation)) == 1 ? 2 : 4;
}

/// Only the 0900 collations have levels, and part them with a zero.
WeightRun run_from(char32_t character, std::string_view hexadecimal, Collation collation) {
  const bool has_levels = name_of(collation).find("_0900_") != std::string_view::npos;
  const std::size_t digits = digits_in_weight(collation);
  WeightRun run{character};
  for (std::size_t at = 0, level = 0; at < hexadecimal.size(); at += digits) {
    const auto weight = static_cast<char16_t>(std::stoi(std::string(hexadecimal.substr(at, digits)), nullptr, 16));
    if (weight == 0 && has_levels) {
      ++level;
    } else {
      run.levels.at(level) += weight;
    }
  }
  return run;
}

bool continues(const WeightRun& run, const WeightRun& next) {
  std::u16string primary;
  run.append(next.first, 0, primary);
  return primary == next.levels[0] && run.levels[1] == next.levels[1] && run.levels[2] == next.levels[2];
}

/// The second character of a run decides whether it ascends.
void add_character(std::vector<WeightRun>& runs, WeightRun next) {
  if (!runs.empty() && continues(runs.back(), next)) return;
  if (!runs.empty() && runs.back().first + 1 == next.first && !runs.back().levels[0].empty()) {
    runs.back().ascends = true;
    if (continues(runs.back(), next)) return;
    runs.back().ascends = false;
  }
  runs.push_back(std::move(next));
}

std::string line_of(const WeightRun& run, Collation collation) {
  std::string line = fmt::format("{:X}{}", std::uint32_t{run.first}, run.ascends ? "+" : "");
  for (const std::u16string& level : run.levels) {
    line += '\t';
    for (const char16_t weight : level) line += fmt::format("{:0{}X}", unsigned{weight}, digits_in_weight(collation));
  }
  return line.erase(line.find_last_not_of('\t') + 1) + '\n';
}

}  // namespace

std::string take_weights(real::ServerPool& pool, Collation collation) {
  const int planes = is_unicode(charset_of(collation)) ? 17 : 1;
  Configuration configuration(1, pool.installations().front().release().policy());
  const std::unique_ptr<real::Connection> client = real::connect_to(pool.take({&configuration, 1}).front()->socket());
  if (client == nullptr) throw real::RealRunFailure("the server does not answer");
  client->query("CREATE TABLE test.bytes (n INT PRIMARY KEY)");
  for (int byte = 0; byte < 256; ++byte) client->query(fmt::format("INSERT INTO test.bytes VALUES ({})", byte));
  std::vector<WeightRun> runs;
  for (int plane = 0; plane < planes; ++plane) {
    const real::Answer answer = client->query(fmt::format(
        "SELECT n, HEX(WEIGHT_STRING(CONVERT(CHAR(n USING utf32) USING {}) COLLATE {})) FROM (SELECT {} * 65536 + "
        "a.n * 256 + b.n AS n FROM test.bytes a, test.bytes b) AS points WHERE n NOT BETWEEN 55296 AND 57343 ORDER BY "
        "n",
        name_of(charset_of(collation)), name_of(collation), plane));
    for (std::size_t row = 0; row < answer.rows.size(); ++row)
      add_character(runs,
                    run_from(static_cast<char32_t>(std::stoi(answer.cell(row, 0))), answer.cell(row, 1), collation));
  }
  std::string text;
  for (const WeightRun& run : runs) text += line_of(run, collation);
  return text;
}

}  // namespace replsim
