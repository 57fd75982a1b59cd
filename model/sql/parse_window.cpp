// OVER and the WINDOW clause.

#include <algorithm>

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

FrameBound parse_frame_bound(Parser& parser) {
  using enum FrameBound::Kind;
  if (parser.accept("UNBOUNDED", "PRECEDING")) return {unbounded_preceding};
  if (parser.accept("UNBOUNDED", "FOLLOWING")) return {unbounded_following};
  if (parser.accept("CURRENT", "ROW")) return {current_row};
  FrameBound bound{following};
  const bool is_interval = parser.accept("INTERVAL");
  bound.offset = is_interval ? parse_expression(parser) : parse_primary(parser);
  if (is_interval) bound.unit = parse_interval_unit(parser);
  if (parser.accept("FOLLOWING")) return bound;
  parser.expect("PRECEDING");
  bound.kind = preceding;
  return bound;
}

std::optional<WindowFrame> parse_frame(Parser& parser) {
  if (!parser.at_any({"ROWS", "RANGE"})) return std::nullopt;
  const std::string_view source = parser.take().text;
  WindowFrame frame{same_word(source, "RANGE")};
  const bool has_end = parser.accept("BETWEEN");
  frame.start = parse_frame_bound(parser);
  if (has_end) {
    parser.expect("AND");
    frame.end = parse_frame_bound(parser);
  }
  if (parser.at("EXCLUDE")) parser.refuse("EXCLUDE in a window's frame");
  if (frame.start.kind > frame.end.kind || frame.start.kind == FrameBound::Kind::unbounded_following ||
      frame.end.kind == FrameBound::Kind::unbounded_preceding)
    throw Refusal("this frame ends before it starts", source);
  return frame;
}

std::shared_ptr<const Window> parse_window(Parser& parser) {
  WindowScope::Written written{std::make_shared<Window>(), {}, parser.peek().text};
  const bool has_clauses = parser.accept("(");
  if (!has_clauses || (parser.at_name() && !parser.at_any({"ROWS", "RANGE"}))) written.base = parser.name();
  if (has_clauses) {
    if (parser.accept("PARTITION", "BY")) written.window->partition = parser.list_of(parse_expression);
    written.window->order = parse_order_by(parser);
    written.window->frame = parse_frame(parser);
    parser.expect(")");
  }
  if (!written.base.empty()) parser.windows.unresolved.push_back(written);
  return written.window;
}

void resolve_window(WindowScope& scope, WindowScope::Written& written) {
  const std::string name = std::exchange(written.base, {});
  if (name.empty()) return;
  const auto named = std::ranges::find_if(scope.named, [&name](const auto& one) { return same_word(one.first, name); });
  if (named == scope.named.end()) throw Refusal(fmt::format("no window is named {}", name), written.source);
  for (WindowScope::Written& other : scope.unresolved) {
    if (other.window == named->second) resolve_window(scope, other);
  }
  const Window& base = *named->second;
  Window& own = *written.window;
  if (!own.partition.empty() || (!own.order.empty() && !base.order.empty()) || (own.frame && base.frame))
    throw Refusal(fmt::format("a window cannot replace a clause of {}, which it is based on", name), written.source);
  own.partition = base.partition;
  if (own.order.empty()) own.order = base.order;
  if (!own.frame) own.frame = base.frame;
}

}  // namespace

WindowCall parse_window_call(Parser& parser, WindowCall call) {
  parser.require(Feature::windows, "window functions");
  const ShapeBuilder::Pause pause(parser.shape);
  call.window = parse_window(parser);
  return call;
}

void parse_window_clause(Parser& parser) {
  if (!parser.at("AS", 2) || !parser.accept("WINDOW")) return;
  parser.require(Feature::windows, "window functions");
  do {
    std::string name = parser.name();
    parser.expect("AS");
    if (!parser.at("(")) parser.unexpected("(");
    parser.windows.named.emplace_back(std::move(name), parse_window(parser));
  } while (parser.accept(","));
}

void resolve_windows(Parser& parser) {
  for (WindowScope::Written& written : parser.windows.unresolved) resolve_window(parser.windows, written);
  parser.windows.unresolved.clear();
}

}  // namespace replsim::sql
