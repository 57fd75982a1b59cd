#include "sim/mysqltest/variables.hpp"

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {

const TestValue& Variables::operator[](std::string_view name) const {
  static const TestValue unset;
  const auto found = values_.find(lower(name));
  return found == values_.end() ? unset : found->second;
}

bool Variables::is_true(std::string_view name) const { return mysqltest::is_true(text(name)); }

std::string Variables::text_or(std::string_view name, std::string_view otherwise) const {
  return std::string(is_true(name) ? text(name) : otherwise);
}

void Variables::set(std::string_view name, TestValue value) { values_[lower(name)] = std::move(value); }

TestValue Variables::expand(std::string_view text) {
  constexpr std::string_view escaped = "\\$\"";
  TestValue result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t size = text[at] == '$' ? name_size(text.substr(at + 1)) : 0;
    if (size == 0) {
      if (text[at] == '\\' && at + 1 < text.size() && escaped.find(text[at + 1]) != std::string_view::npos) ++at;
      result.text += text[at];
      continue;
    }
    const TestValue& value = (*this)[text.substr(at + 1, size)];
    if (result.text.size() + value.text.size() > largest_value) past_limit("bytes in a test's value", largest_value);
    result.text += value.text;
    if (!value.inexact.empty()) result.inexact = value.inexact;
    at += size;
  }
  if ((bytes_expanded_ += result.text.size()) > most_bytes_handled)
    past_limit("bytes that a test's commands expand to", most_bytes_handled);
  return result;
}

bool is_true(std::string_view text) {
  text = trim(text);
  if (const std::optional<std::int64_t> number = parse_integer(text)) return *number != 0;
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.front() != '0';
}

std::size_t name_size(std::string_view text) {
  const auto is_in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
}

}  // namespace replsim::mysqltest
