#include "model/exec/functions/constant_list.hpp"

namespace replsim {

std::shared_ptr<const ConstantList> ConstantList::of(std::span<const Node> arguments, Context& context) {
  constexpr std::size_t shortest = 8;
  const std::optional<EqualityKeys> keys =
      arguments.size() > shortest ? EqualityKeys::between(arguments[0].type, arguments[1].type) : std::nullopt;
  if (!keys) return nullptr;
  ConstantList list{*keys};
  for (const Node& member : arguments.subspan(1)) {
    if (!(member.calls("negate") ? member.arguments.front() : member).is_constant()) return nullptr;
    if (member.type.kind == Type::Kind::null) {
      list.has_null = true;
      continue;
    }
    if (EqualityKeys::between(arguments[0].type, member.type) != keys) return nullptr;
    std::optional<Key> key = keys->of(evaluate(member, {context}));
    if (!key) return nullptr;
    list.members.insert(std::move(*key));
  }
  return std::make_shared<const ConstantList>(std::move(list));
}

}  // namespace replsim
