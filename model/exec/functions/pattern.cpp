// LIKE and regular expressions. MySQL 8 uses ICU for the latter, as this does.

#include <unicode/regex.h>

#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

std::vector<std::string_view> characters_of(std::string_view text, Charset charset) {
  std::vector<std::string_view> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size()))
    characters.push_back(text.substr(0, character_offset(text, 1, charset)));
  return characters;
}

struct PatternItem {
  enum class Kind : std::uint8_t { literal, one, any };
  Kind kind;
  std::string weight;
};

std::vector<PatternItem> compile_like(std::string_view pattern, std::string_view escape, Collation collation) {
  std::vector<PatternItem> items;
  const std::vector<std::string_view> characters = characters_of(pattern, charset_of(collation));
  for (std::size_t at = 0; at < characters.size(); ++at) {
    const bool escaped = characters[at] == escape && at + 1 < characters.size();
    const std::string_view character = characters[escaped ? ++at : at];
    const auto kind = escaped            ? PatternItem::Kind::literal
                      : character == "%" ? PatternItem::Kind::any
                      : character == "_" ? PatternItem::Kind::one
                                         : PatternItem::Kind::literal;
    items.push_back({kind, weights(character, collation)});
  }
  return items;
}

/// On a mismatch only the latest % need take more, so this never takes exponential time.
bool matches_like(std::span<const std::string> text, std::span<const PatternItem> pattern) {
  std::size_t item = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  for (std::size_t at = 0; at < text.size();) {
    if (item < pattern.size() && pattern[item].kind == PatternItem::Kind::any) {
      retry = {++item, at};
    } else if (item < pattern.size() &&
               (pattern[item].kind == PatternItem::Kind::one || pattern[item].weight == text[at])) {
      ++item;
      ++at;
    } else if (retry) {
      item = retry->first;
      at = ++retry->second;
    } else {
      return false;
    }
  }
  return std::ranges::all_of(pattern.subspan(item),
                             [](const PatternItem& rest) { return rest.kind == PatternItem::Kind::any; });
}

Value like(const Call& call) {
  const Collation collation = call.operand_collation();
  const std::string subject = to_text(call[0], charset_of(collation));
  std::vector<std::string> text;
  for (const std::string_view character : characters_of(subject, charset_of(collation)))
    text.push_back(weights(character, collation));
  return Value::boolean(matches_like(
      text, compile_like(to_text(call[1], charset_of(collation)), call.size() > 2 ? call.text(2) : "\\", collation)));
}

class Regex {
 public:
  Regex(const Call& call, std::string_view options)
      : subject_(icu::UnicodeString::fromUTF8(call[0].to_string())),
        matcher_(icu::UnicodeString::fromUTF8(call[1].to_string()), subject_, flags(call, options), status_) {
    constexpr std::int32_t regexp_time_limit = 32;
    matcher_.setTimeLimit(regexp_time_limit, status_);
    check();
  }

  bool find() {
    const bool found = matcher_.find(status_) != 0;
    check();
    return found;
  }
  std::string matched() { return finish(matcher_.group(status_)); }
  std::int64_t position() { return subject_.countChar32(0, matcher_.start(status_)) + 1; }
  std::string replace_all(const std::string& with) {
    const icu::UnicodeString replacement = icu::UnicodeString::fromUTF8(with);
    icu::UnicodeString result;
    while (find()) {
      matcher_.appendReplacement(result, replacement, status_);
      limit_value_size(static_cast<std::size_t>(result.length()));
    }
    return finish(matcher_.appendTail(result));
  }

 private:
  static std::uint32_t flags(const Call& call, std::string_view options) {
    const std::size_t last_case = options.find_last_of("ci");
    const bool sensitive =
        last_case == std::string_view::npos ? is_case_sensitive(call.operand_collation()) : options[last_case] == 'c';
    const auto flag = [](bool wanted, URegexpFlag value) { return wanted ? static_cast<std::uint32_t>(value) : 0U; };
    return flag(!sensitive, UREGEX_CASE_INSENSITIVE) |
           flag(options.find('m') != std::string_view::npos, UREGEX_MULTILINE) |
           flag(options.find('n') != std::string_view::npos, UREGEX_DOTALL);
  }
  void check() const {
    if (U_FAILURE(status_) != 0)
      not_modelled(fmt::format("a regular expression that fails ({})", u_errorName(status_)));
  }
  std::string finish(const icu::UnicodeString& result) const {
    check();
    std::string text;
    return result.toUTF8String(text);
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::UnicodeString subject_;
  icu::RegexMatcher matcher_;
};

/// The options of REGEXP_SUBSTR, _INSTR and _REPLACE are left out.
Regex plain_regex(const Call& call, std::size_t arguments) {
  if (call.size() > arguments) not_modelled("a position or occurrence for a regular expression");
  return {call, {}};
}

Value regexp_substring(const Call& call) {
  Regex regex = plain_regex(call, 2);
  return regex.find() ? call.result(regex.matched()) : Value{};
}

Value regexp_position(const Call& call) {
  Regex regex = plain_regex(call, 2);
  return Value::integer(regex.find() ? regex.position() : 0);
}

constexpr auto pattern_table = std::to_array<Function>({
    {"like", 2, 3, yields::boolean, like},
    {"regexp_like", 2, 3, yields::boolean,
     [](const Call& call) { return Value::boolean(Regex(call, call.size() > 2 ? call.text(2) : "").find()); }},
    {"regexp_substr", 2, 5, yields::part_of_first, regexp_substring},
    {"regexp_instr", 2, 6, yields::integer, regexp_position},
    {"regexp_replace", 3, 6, yields::grown_first,
     [](const Call& call) { return call.result(plain_regex(call, 3).replace_all(call.text(2))); }},
});

}  // namespace

std::span<const Function> pattern_functions() { return pattern_table; }

}  // namespace replsim
