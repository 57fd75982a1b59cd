// Compound statements, flattened into instructions as they are read.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Kind = Instruction::Kind;

template <typename T>
const T* find_innermost(const std::vector<T>& declared, std::string_view name) {
  const auto found =
      std::find_if(declared.rbegin(), declared.rend(), [name](const T& one) { return same_word(one.name, name); });
  return found == declared.rend() ? nullptr : &*found;
}

class ProgramParser {
 public:
  ProgramParser(Parser& parser, Program program, ProgramScope scope, ObjectKind kind)
      : parser_(parser), program_(std::move(program)), scope_(std::move(scope)), kind_(kind) {}

  Program run() {
    program_.parameter_count = program_.locals.size();
    for (std::size_t slot = 0; slot < program_.locals.size(); ++slot) {
      scope_.variables.emplace_back(program_.locals[slot].name, slot);
    }
    parser_.program = &scope_;
    statement();
    parser_.program = nullptr;
    program_.trigger_columns = std::move(scope_.trigger_columns);
    return std::move(program_);
  }

 private:
  struct Label {
    std::string name;
    std::size_t begin = 0;
    std::vector<std::size_t> exits;
  };
  struct Cursor {
    std::string name;
    std::size_t index = 0;
    StatementPtr query;
  };
  struct NamedCondition {
    std::string name;
    HandledCondition condition;
  };

  std::size_t here() const { return program_.code.size(); }

  std::size_t emit(Kind kind, std::size_t target = 0) {
    program_.code.push_back({.kind = kind, .target = target, .continue_at = here() + 1});
    return here() - 1;
  }

  std::size_t emit(StatementPtr statement) {
    program_.mentions.add(statement->mentions);
    const std::size_t at = emit(Kind::run);
    program_.code[at].statement = std::move(statement);
    return at;
  }

  std::size_t emit_expression() {
    return emit(parse_statement(parser_, [](Parser& parser) { return Evaluate{{parse_expression(parser)}}; }));
  }

  void land_here(const std::vector<std::size_t>& jumps) {
    for (const std::size_t jump : jumps) program_.code[jump].target = here();
  }

  template <typename T>
  const T& declared(const std::vector<T>& names, std::string_view what) {
    const std::string_view source = parser_.peek().text;
    const T* found = find_innermost(names, parser_.name());
    if (found == nullptr) throw Refusal(fmt::format("undeclared {} {}", what, source), source);
    return *found;
  }

  void statements_until(std::initializer_list<std::string_view> words) {
    while (!parser_.at_any(words)) {
      statement();
      parser_.expect(";");
    }
  }

  void statement() {
    const Parser::Nesting nesting(parser_);
    if (parser_.at(":", 1) || parser_.at_any({"BEGIN", "LOOP", "WHILE", "REPEAT"})) return labelled();
    if (parser_.accept("IF")) return branches("IF", "ELSEIF", std::nullopt);
    if (parser_.accept("CASE")) return case_statement();
    if (parser_.at_any({"LEAVE", "ITERATE"})) return leave_or_iterate();
    if (parser_.at_any({"OPEN", "FETCH", "CLOSE"})) return cursor_statement();
    if (parser_.at_any({"SIGNAL", "RESIGNAL"})) return signal();
    if (parser_.at("RETURN")) return return_statement();
    const StatementPtr plain = parse_statement(parser_, parse_statement_node);
    check_allowed(*plain);
    emit(plain);
  }

  /// What a server rejects when the program is created.
  void check_allowed(const Statement& statement) const {
    if (statement.as<LockTables>() != nullptr || statement.as<Use>() != nullptr) {
      throw Refusal("a stored program cannot hold this statement", statement.text.view);
    }
    if (statement.as<AdministrationPtr>() != nullptr)
      not_modelled("administering replication in a stored program", statement.text.view);
    if (kind_ == ObjectKind::procedure) return;
    const auto* select = statement.as<SelectStatement>();
    if (select != nullptr && select->into.empty()) {
      fail(ErrorCode::result_from_substatement, "Not allowed to return a result set from a function or trigger");
    }
    if (statement.as<Begin>() != nullptr || statement.as<EndTransaction>() != nullptr) {
      fail(ErrorCode::commit_in_substatement,
           "Explicit or implicit commit is not allowed in stored function or trigger.");
    }
  }

  void return_statement() {
    if (kind_ != ObjectKind::function) throw Refusal("only a function can RETURN", parser_.peek().text);
    parser_.take();
    const std::size_t value = emit_expression();
    emit(Kind::give_back);
    program_.code[value].continue_at = here();
  }

  void labelled() {
    const std::string name = parser_.at(":", 1) ? parser_.name() : std::string{};
    if (!name.empty()) parser_.take();
    labels_.push_back({name, here()});
    if (parser_.accept("BEGIN")) {
      block();
    } else {
      loop();
    }
    land_here(labels_.back().exits);
    labels_.pop_back();
    if (!name.empty() && parser_.at_name()) parser_.name();
  }

  void loop() {
    if (!parser_.at_any({"LOOP", "WHILE", "REPEAT"})) parser_.unexpected("BEGIN, LOOP, WHILE or REPEAT");
    const std::string word = upper(parser_.take().text);
    const std::size_t begin = here();
    std::optional<std::size_t> test;
    if (word == "WHILE") {
      test = emit_expression();
      labels_.back().exits.push_back(emit(Kind::jump_unless));
      parser_.expect("DO");
    }
    statements_until({"END", "UNTIL"});
    if (word == "REPEAT") {
      parser_.expect("UNTIL");
      test = emit_expression();
    }
    emit(word == "REPEAT" ? Kind::jump_unless : Kind::jump, begin);
    if (test) program_.code[*test].continue_at = here();
    parser_.expect("END", std::string_view(word));
  }

  void leave_or_iterate() {
    const bool leaves = same_word(parser_.take().text, "LEAVE");
    const auto index = static_cast<std::size_t>(&declared(labels_, "label") - labels_.data());
    const std::size_t jump = emit(Kind::jump, labels_[index].begin);
    if (leaves) labels_[index].exits.push_back(jump);
  }

  std::size_t emit_comparison_with(std::size_t slot) {
    return emit(parse_statement(parser_, [slot](Parser& parser) {
      Expr value = parse_expression(parser);
      const std::string_view source = value.source;
      return Evaluate{{make_call("=", {LocalVariable{slot}, source}, std::move(value), source)}};
    }));
  }

  void branches(std::string_view word, std::string_view next_branch, std::optional<std::size_t> operand) {
    std::vector<std::size_t> tests;
    std::vector<std::size_t> exits;
    do {
      tests.push_back(operand ? emit_comparison_with(*operand) : emit_expression());
      const std::size_t skip = emit(Kind::jump_unless);
      parser_.expect("THEN");
      statements_until({next_branch, "ELSE", "END"});
      exits.push_back(emit(Kind::jump));
      land_here({skip});
    } while (parser_.accept(next_branch));
    if (parser_.accept("ELSE")) {
      statements_until({"END"});
    } else if (word == "CASE") {
      emit(Kind::case_not_found);
    }
    parser_.expect("END", word);
    land_here(exits);
    for (const std::size_t test : tests) program_.code[test].continue_at = here();
  }

  void emit_assignment(std::size_t slot, const std::function<Expr(Parser&)>& value) {
    emit(parse_statement(parser_, [&](Parser& parser) {
      return Set{{{{LocalVariable{slot}, parser.peek().text}, value(parser)}}};
    }));
  }

  void case_statement() {
    std::optional<std::size_t> operand;
    if (!parser_.at("WHEN")) {
      operand = program_.locals.size();
      program_.locals.emplace_back();
      emit_assignment(*operand, parse_expression);
    }
    parser_.expect("WHEN");
    branches("CASE", "WHEN", operand);
  }

  void block() {
    const std::size_t variables = scope_.variables.size();
    const std::size_t cursors = cursors_.size();
    const std::size_t conditions = conditions_.size();
    std::vector<Handler> handlers;
    while (parser_.accept("DECLARE")) {
      if (parser_.at_any({"CONTINUE", "EXIT"})) {
        handlers.push_back(handler());
      } else {
        declaration();
      }
      parser_.expect(";");
    }
    const std::size_t begin = here();
    statements_until({"END"});
    parser_.expect("END");
    for (Handler& one : handlers) {
      one.scope_begin = begin;
      one.scope_end = here();
      land_here({one.body_end - 1});
      program_.handlers.push_back(std::move(one));
    }
    scope_.variables.resize(variables);
    cursors_.resize(cursors);
    conditions_.resize(conditions);
  }

  void declaration() {
    const std::vector<std::string> names = parser_.list_of(&Parser::name);
    if (parser_.accept("CONDITION", "FOR")) return conditions_.push_back({names.front(), condition()});
    if (parser_.accept("CURSOR", "FOR")) {
      emit(Kind::discard_cursor, program_.cursor_count);
      StatementPtr query =
          parse_statement(parser_, [](Parser& parser) { return SelectStatement{parse_query(parser)}; });
      return cursors_.push_back({names.front(), program_.cursor_count++, std::move(query)});
    }
    const TypeSpec type = parse_type(parser_);
    const std::size_t first = program_.locals.size();
    for (const std::string& name : names) {
      const std::size_t slot = program_.locals.size();
      program_.locals.push_back({name, type});
      emit_assignment(slot, [slot, first](Parser& parser) -> Expr {
        if (slot != first) return {LocalVariable{first}, parser.peek().text};
        return parser.accept("DEFAULT") ? parse_expression(parser) : Expr{Literal{}, parser.peek().text};
      });
      scope_.variables.emplace_back(name, slot);
    }
  }

  HandledCondition condition() {
    using Class = HandledCondition::Kind;
    if (parser_.accept("SQLEXCEPTION")) return {Class::exception};
    if (parser_.accept("SQLWARNING")) return {Class::warning};
    if (parser_.accept("NOT", "FOUND")) return {Class::not_found};
    if (parser_.at("SQLSTATE")) return {Class::sqlstate, 0, parse_sqlstate(parser_)};
    if (parser_.peek().kind == TokenKind::integer) return {Class::number, static_cast<int>(parser_.number())};
    return declared(conditions_, "condition").condition;
  }

  Handler handler() {
    Handler result{.exits = same_word(parser_.take().text, "EXIT")};
    parser_.expect("HANDLER", "FOR");
    result.conditions = parser_.list_of([this](Parser&) { return condition(); });
    const std::size_t skip = emit(Kind::jump);
    result.body_begin = here();
    std::vector<Label> outer_labels = std::exchange(labels_, {});
    statement();
    labels_ = std::move(outer_labels);
    emit(Kind::leave_handler);
    result.body_end = here();
    land_here({skip});
    return result;
  }

  void cursor_statement() {
    const std::string word = upper(parser_.take().text);
    if (word == "FETCH" && !parser_.accept("NEXT", "FROM")) parser_.accept("FROM");
    const Cursor& cursor = declared(cursors_, "cursor");
    if (word == "OPEN") {
      const std::size_t query = emit(cursor.query);
      emit(Kind::open_cursor, cursor.index);
      program_.code[query].continue_at = here();
      return;
    }
    const std::size_t at = emit(word == "FETCH" ? Kind::fetch : Kind::close_cursor, cursor.index);
    if (word == "CLOSE") return;
    parser_.expect("INTO");
    for (const Expr& receiver : parser_.list_of(parse_receiver)) {
      const auto* local = receiver.as<LocalVariable>();
      if (local == nullptr) throw syntax_refusal("FETCH needs declared variables", receiver.source);
      program_.code[at].slots.push_back(local->slot);
    }
  }

  void signal() {
    emit(parse_statement(parser_, [this](Parser& parser) {
      Signal head{same_word(parser.take().text, "RESIGNAL")};
      if (!head.resignal || (!parser.at("SET") && !parser.at_end())) {
        const std::string_view source = parser.peek().text;
        head.sqlstate = condition().sqlstate;
        if (head.sqlstate.empty()) throw Refusal("only a condition with a SQLSTATE can be signalled", source);
      }
      return parse_signal_items(parser, std::move(head));
    }));
  }

  Parser& parser_;
  Program program_;
  ProgramScope scope_;
  ObjectKind kind_;
  std::vector<Label> labels_;
  std::vector<Cursor> cursors_;
  std::vector<NamedCondition> conditions_;
};

}  // namespace

std::shared_ptr<const Program> parse_program(Parser& parser, Program program, ProgramScope scope, ObjectKind kind) {
  if (parser.program != nullptr) throw Refusal("a stored program cannot define another", parser.peek().text);
  const std::size_t start = parser.position();
  program = ProgramParser(parser, std::move(program), std::move(scope), kind).run();
  program.text = parser.since(start);
  return std::make_shared<const Program>(std::move(program));
}

}  // namespace replsim::sql
