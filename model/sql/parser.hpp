#pragma once

#include <functional>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"
#include "model/sql/shape_builder.hpp"
#include "model/sql/statement.hpp"

/// The inside of the recursive-descent parser: a cursor over tokens, and the grammar rules that its files share.
namespace replsim::sql {

/// The names that a program's declarations have brought into scope, innermost last.
struct ProgramScope {
  std::vector<std::pair<std::string, std::size_t>> variables;
  bool has_new = false;
  bool has_old = false;
  bool can_set_new = false;
  std::vector<std::string> trigger_columns;
};

struct CommonTable {
  std::string name;
  std::vector<std::string> columns;
  QueryPtr query;
  std::size_t weight = 0;
  bool is_recursive = false;  // its query names it
};

/// The windows of the SELECT that is being read. Calls come before the WINDOW clause that they may name.
struct WindowScope {
  struct Written {
    std::shared_ptr<Window> window;
    std::string base;
    std::string_view source;
  };
  std::vector<Written> unresolved;
  std::vector<std::pair<std::string, std::shared_ptr<const Window>>> named;
};

class Parser {
 public:
  Parser(Text sql, const Dialect& sql_dialect);

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  const Token& take();
  bool at_end() const { return peek().kind == TokenKind::end || at(";"); }
  /// Whether that token is the keyword or symbol. Inlined, so that most tests only compare a length with a constant.
  [[gnu::always_inline]] bool at(std::string_view word, std::size_t ahead = 0) const {
    return peek(ahead).text.size() == word.size() && is_spelt(word, ahead);
  }
  bool at_any(std::initializer_list<std::string_view> words) const { return is_one_of(peek().text, words); }

  /// Takes the whole sequence of keywords or symbols, or nothing.
  template <typename... Words>
  [[gnu::always_inline]] bool accept(Words... words) {
    std::size_t ahead = 0;
    if (!(at(words, ahead++) && ...)) return false;
    at_ += ahead;
    return true;
  }
  bool accept_any(std::initializer_list<std::string_view> words);
  template <typename... Words>
  void expect(Words... words) {
    ((accept(words) ? void() : unexpected(words)), ...);
  }

  bool at_name(std::size_t ahead = 0) const;
  std::string name();
  /// A name, a reserved word or a string, where nothing else could be meant.
  std::string loose_name();
  /// Of a routine, trigger or event. Its database is folded as `folded` does.
  ObjectName object_name();
  ObjectName table_name();
  /// The name of a table, alias or database, in lower case if lower_case_table_names says so.
  std::string folded(std::string name) const { return dialect.folds_table_names ? lower(name) : std::move(name); }
  std::vector<std::string> name_list();
  std::string string();
  std::uint64_t number();
  /// A length or precision. It saturates, at a size that nothing allows.
  std::uint32_t size();

  template <typename Rule>
  auto list_of(Rule rule) {
    std::vector<std::invoke_result_t<Rule, Parser&>> items;
    do {
      items.push_back(std::invoke(rule, *this));
    } while (accept(","));
    return items;
  }

  std::size_t position() const { return at_; }
  /// The text from the token at `start` to the last one taken.
  std::string_view since(std::size_t start) const;
  void skip_parenthesized();
  [[noreturn]] void unexpected(std::string_view expected) const;
  [[noreturn]] void refuse(std::string_view feature) const { not_modelled(feature, peek().text); }

  /// Refuses syntax that the release lacks, at the token last taken.
  void require(Feature feature, std::string_view name) const;

  /// Likewise for one of `syntax_forms`.
  void require_form(std::string_view words) const;
  /// Takes IF EXISTS, or IF NOT EXISTS, where only the releases with that feature do.
  bool accept_if_exists(Feature feature = Feature::conditional_clauses);
  bool accept_if_not_exists(Feature feature = Feature::conditional_clauses);

  /// Counts towards the limit on nesting while it lives.
  class Nesting {
   public:
    explicit Nesting(Parser& parser)
        : parser_(parser), outer_deepest_(std::exchange(parser.deepest_, parser.depth_++)) {
      deepen();
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() {
      --parser_.depth_;
      parser_.deepest_ = std::max(parser_.deepest_, outer_deepest_);
    }
    /// All that has been read in its lifetime goes a level down, as the left side of an operator does.
    void deepen();

   private:
    Parser& parser_;
    std::size_t outer_deepest_;
  };

  /// The tokens read so far, each counted as often as the tree repeats it.
  std::size_t weight() const { return at_ + repeated_; }
  /// Notes that the tree repeats a part of that weight. Repeats inside repeats grow exponentially, so it may refuse.
  void repeat(std::size_t part, std::size_t times = 1);

  AccountName current_user() const { return dialect.user ? *dialect.user : AccountName::root(); }
  std::optional<std::size_t> find_local(std::string_view name) const;

  Text text;
  Dialect dialect;
  Mentions mentions;                      // of the statement being read
  std::vector<Placeholder> placeholders;  // likewise
  ShapeBuilder shape;
  ProgramScope* program = nullptr;
  std::optional<std::size_t> parameter_count;  // set in a prepared statement
  std::vector<CommonTable> common_tables;
  WindowScope windows;
  std::optional<AccountName> definer;
  SelectStatement* into = nullptr;  // set where SELECT ... INTO may stand

 private:
  [[gnu::noinline]] bool is_spelt(std::string_view word, std::size_t ahead) const {
    return same_word(peek(ahead).text, word);
  }
  void refuse_known_syntax() const;

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;  // the lowest level of the tree under the innermost Nesting
  std::size_t repeated_ = 0;
};

Expr make_call(std::string name, std::vector<Expr> arguments, std::string_view source);
Expr make_call(std::string name, Expr operand, std::string_view source);
Expr make_call(std::string name, Expr left, Expr right, std::string_view source);
Expr make_literal(Literal::Kind kind, std::string text, std::string_view source);

Expr parse_expression(Parser& parser);
/// An expression without comparison or logic at its top.
Expr parse_arithmetic(Parser& parser);
Expr parse_primary(Parser& parser);
Expr parse_function(Parser& parser);
Expr parse_value_or_default(Parser& parser);
/// A user variable or local variable that receives a value.
Expr parse_receiver(Parser& parser);
SystemVariable parse_system_variable(Parser& parser);
ColumnRef parse_column_ref(Parser& parser);
Expr parse_interval_unit(Parser& parser);
/// What follows OVER.
WindowCall parse_window_call(Parser& parser, WindowCall call);
void parse_window_clause(Parser& parser);
/// Copies into each window what it takes from a named one.
void resolve_windows(Parser& parser);
/// Nothing if no use of a sequence starts here.
std::optional<SequenceCall> parse_sequence_call(Parser& parser);
StoredExprPtr parse_stored(Parser& parser, Expr (*rule)(Parser&));
TypeSpec parse_type(Parser& parser);
bool accept_charset_keyword(Parser& parser);

bool at_query(const Parser& parser);
QueryPtr parse_query(Parser& parser);
/// A query in parentheses.
QueryPtr parse_subquery(Parser& parser);
void parse_common_tables(Parser& parser);
std::vector<TableRef> parse_tables(Parser& parser);
std::string parse_alias(Parser& parser);
SelectItem parse_select_item(Parser& parser);
JsonTable parse_json_table(Parser& parser);
/// A moment after FOR SYSTEM_TIME or BEFORE SYSTEM_TIME.
Expr parse_history_point(Parser& parser);
std::vector<OrderItem> parse_order_by(Parser& parser);
std::optional<Limit> parse_limit(Parser& parser);

Insert parse_insert(Parser& parser);
Update parse_update(Parser& parser);
Delete parse_delete(Parser& parser);
Xa parse_xa(Parser& parser);
Insert parse_load(Parser& parser);
/// What follows INTO OUTFILE or INTO DUMPFILE.
DataFile parse_output_file(Parser& parser, bool is_raw);
Assignment parse_assignment(Parser& parser);
/// Nothing if no such statement starts here.
std::optional<Show> parse_show(Parser& parser);
Set parse_set(Parser& parser);
Set parse_assignments(Parser& parser);
/// Null if no such statement starts here.
AdministrationPtr parse_administration(Parser& parser);

CreateTable parse_create_table(Parser& parser, bool replaces);
AlterTable parse_alter_table(Parser& parser);
AlterTable parse_create_index(Parser& parser, bool replaces);
AlterTable parse_drop_index(Parser& parser);
/// These return false if no such clause starts here.
bool parse_constraint(Parser& parser, Constraints& constraints);
bool parse_table_option(Parser& parser, TableOptions& options);
ColumnDefinition parse_column(Parser& parser, Constraints& constraints);
StoredExprPtr parse_default(Parser& parser);
KeyKind parse_key_kind(Parser& parser);
void parse_key_options(Parser& parser, KeyDefinition& key);
void parse_key_parts(Parser& parser, KeyDefinition& key);
DefineSequence parse_sequence(Parser& parser, bool alters);
bool accept_charset_option(Parser& parser, CharsetSpec& spec);
PartitionScheme parse_partition_scheme(Parser& parser);
/// Nothing if no such clause starts here.
std::optional<PartitionChange> parse_partition_change(Parser& parser);
/// PARTITION (a, b) after a table's name, if it is there.
std::vector<std::string> parse_partition_selection(Parser& parser);
AccountName parse_account_name(Parser& parser);
/// Null if no statement about accounts starts here.
DefinitionPtr parse_account_statement(Parser& parser);
DefineEvent parse_event(Parser& parser, bool alters);
/// Null if no definition starts here.
DefinitionPtr parse_definition(Parser& parser);

/// Reads a body. `program` arrives holding the parameters.
std::shared_ptr<const Program> parse_program(Parser& parser, Program program, ProgramScope scope, ObjectKind kind);
Signal parse_signal_items(Parser& parser, Signal signal);
std::string parse_sqlstate(Parser& parser);

StatementNode parse_statement_node(Parser& parser);
/// Wraps what `rule` reads as a statement, with its own text and mentions.
StatementPtr parse_statement(Parser& parser, const std::function<StatementNode(Parser&)>& rule);

}  // namespace replsim::sql
