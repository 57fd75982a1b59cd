#include "sim/commands/verify/real/connection.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "sim/io/child_process.hpp"

namespace replsim::real {

std::string Answer::cell(std::size_t row, std::size_t column) const {
  return row < rows.size() && column < columns.size() ? rows[row][column].value_or("") : "";
}

std::string Answer::cell(std::size_t row, std::string_view column) const {
  const auto found = std::ranges::find_if(columns, [column](const std::string& one) { return same_word(one, column); });
  return cell(row, static_cast<std::size_t>(found - columns.begin()));
}

Answer Connection::query(std::string_view sql) {
  Answer answer = execute(sql);
  check_interrupt();
  if (answer.error != 0) throw RealRunFailure(fmt::format("{} failed with {}: {}", sql, answer.error, answer.message));
  return answer;
}

}  // namespace replsim::real
