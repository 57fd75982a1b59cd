// LIKE.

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
  Weights weight;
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
bool matches_like(std::span<const Weights> text, std::span<const PatternItem> pattern) {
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
  std::vector<Weights> text;
  for (const std::string_view character : characters_of(subject, charset_of(collation)))
    text.push_back(weights(character, collation));
  return Value::boolean(matches_like(
      text, compile_like(to_text(call[1], charset_of(collation)), call.size() > 2 ? call.text(2) : "\\", collation)));
}

/// Operands that have no collation in common fail before any row is read.
Type like_type(const Signature& call) {
  Signature{call.arguments.first(2), call.context}.merged_rules();
  return yields::boolean(call);
}

constexpr auto pattern_table = std::to_array<Function>({
    {"like", 2, 3, like_type, like},
});

}  // namespace

std::span<const Function> pattern_functions() { return pattern_table; }

}  // namespace replsim
