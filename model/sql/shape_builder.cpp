#include "model/sql/shape_builder.hpp"

#include "model/base/fingerprint.hpp"

namespace replsim::sql {

void ShapeBuilder::start(std::string_view statement) {
  constexpr std::size_t longest = 2048;
  constexpr std::size_t usual_literals = 4;
  if (statement.size() > longest) return;
  rest_ = statement;
  shape_.text.reserve(statement.size());
  shape_.literals.reserve(usual_literals);
}

void ShapeBuilder::offer(Expr& literal) {
  auto& value = std::get<Literal>(literal.node);
  if (!rest_ || pauses_ > 0 || value.kind == Literal::Kind::bytes) return;
  const auto start = static_cast<std::size_t>(literal.source.data() - rest_->data());
  shape_.text.append(rest_->substr(0, start));
  shape_.text += '\0';
  shape_.text += static_cast<char>(value.kind);
  rest_->remove_prefix(start + literal.source.size());
  value.slot = static_cast<std::uint32_t>(shape_.literals.size());
  shape_.literals.push_back(value);
}

Shape ShapeBuilder::finish() {
  if (rest_) shape_.hash = hash_of(shape_.text.append(*rest_));
  return std::move(shape_);
}

}  // namespace replsim::sql
