#include "sim/mysqltest/expected_errors.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "model/base/embedded_file.hpp"
#include "model/base/text.hpp"

namespace replsim {
std::span<const EmbeddedFile> error_name_files();
}  // namespace replsim

namespace replsim::mysqltest {
namespace {

using ErrorNames = std::map<std::string_view, int>;

const ErrorNames& names_of(const Policy& policy) {
  static const std::map<std::string_view, ErrorNames> flavours = [] {
    std::map<std::string_view, ErrorNames> read;
    for (const EmbeddedFile& file : error_name_files()) {
      ErrorNames& names = read[file.path.substr(0, file.path.find('.'))];
      for (const std::string_view line : split(file.text, '\n')) {
        const std::size_t space = line.find(' ');
        if (!line.empty() && !line.starts_with('#'))
          names[line.substr(0, space)] = static_cast<int>(parse_integer(line.substr(space + 1)).value());
      }
    }
    return read;
  }();
  return flavours.at(policy.product());
}

/// Which of these a client gets when its connection ends is a matter of timing.
bool means_lost_connection(std::string_view number) {
  return is_one_of(number, {"1053", "1927", "2002", "2003", "2006", "2013", "2026", "2055"});
}

}  // namespace

std::optional<int> error_number(std::string_view name, const Policy& policy) {
  const auto found = names_of(policy).find(name);
  return found == names_of(policy).end() ? std::nullopt : std::optional(found->second);
}

std::string_view error_name(int number, const Policy& policy) {
  const auto found = std::ranges::find(names_of(policy), number, &ErrorNames::value_type::second);
  return found == names_of(policy).end() ? "" : found->first;
}

std::string error_text(int number, const Policy& policy) {
  const std::string_view name = error_name(number, policy);
  return name.empty() ? std::to_string(number) : fmt::format("{} ({})", number, name);
}

ExpectedErrors::ExpectedErrors(std::string_view list, const Policy& policy)
    : text_(trim(list.substr(0, list.find('#')))) {
  constexpr std::size_t state_size = 6;
  for (std::string_view item : split(text_, ',')) {
    item = trim(item);
    if (const std::optional<std::int64_t> number = parse_integer(item)) {
      // MariaDB's mysqltest allows success only where 0 comes first.
      items_.push_back(*number == 0 && !items_.empty() && policy.product() == "mariadb" ? items_.front()
                                                                                        : std::to_string(*number));
    } else if (const std::optional<int> named = error_number(item, policy)) {
      items_.push_back(std::to_string(*named));
    } else if (item.size() == state_size && item.front() == 'S') {
      items_.emplace_back(item == "S00000" ? "0" : item);
    } else if (!item.empty()) {
      throw Refusal(fmt::format("{} has no error named {}", policy.profile(), item), {},
                    "if the test is for the other flavour, give its --profile");
    }
  }
}

bool ExpectedErrors::allows(const Condition& error) const {
  if (items_.empty()) return error.code == ErrorCode::none;
  const std::string number = std::to_string(error.number());
  return std::ranges::any_of(items_, [&](const std::string& item) {
    return item == number || (means_lost_connection(item) && means_lost_connection(number)) ||
           (error.code != ErrorCode::none && item == fmt::format("S{}", error.sqlstate()));
  });
}

}  // namespace replsim::mysqltest
