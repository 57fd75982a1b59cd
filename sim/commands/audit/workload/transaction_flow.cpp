#include "sim/commands/audit/workload/transaction_flow.hpp"

namespace replsim::audit {
namespace {

using enum TransactionState;

/// Follows a procedure and those that it calls. Each is followed once for a state that it is entered in.
class TransactionFollower {
 public:
  TransactionFollower(const Extract& extract, bool autocommit) : extract_(extract), idle_(autocommit ? none : open) {}

  TransactionFlow follow(const Routine& procedure, TransactionState entry) {
    const sql::Program& program = *procedure.body;
    std::vector<TransactionStates> before(program.code.size() + 1);
    std::vector<std::pair<std::size_t, TransactionState>> work{{0, entry}};
    while (!work.empty()) {
      const auto [at, state] = work.back();
      work.pop_back();
      if (before[at].has(state)) continue;
      before[at].add(state);
      if (at == program.code.size()) continue;
      const sql::StatementPtr& statement = program.code[at].statement;
      const TransactionStates after = statement ? states_after(*statement, procedure, state) : TransactionStates{state};
      for (const std::size_t next : successors(program, at)) {
        for (const TransactionState one : after.members()) work.emplace_back(next, one);
      }
      for (const sql::Handler& handler : program.handlers) {
        if (at >= handler.scope_begin && at < handler.scope_end) work.emplace_back(handler.body_begin, state);
      }
    }
    const TransactionStates at_end = before.back();
    before.pop_back();
    return {std::move(before), at_end};
  }

 private:
  static std::vector<std::size_t> successors(const sql::Program& program, std::size_t at) {
    using Kind = sql::Instruction::Kind;
    const sql::Instruction& instruction = program.code[at];
    if (instruction.kind == Kind::jump) return {instruction.target};
    if (instruction.kind == Kind::jump_unless) return {instruction.target, at + 1};
    if (instruction.kind != Kind::leave_handler) return {at + 1};
    const auto handler = std::ranges::find(program.handlers, at + 1, &sql::Handler::body_end);
    if (handler == program.handlers.end() || handler->exits) return {instruction.target};
    std::vector<std::size_t> resumed;
    for (std::size_t failed = handler->scope_begin; failed < handler->scope_end; ++failed)
      resumed.push_back(std::max(program.code[failed].continue_at, failed + 1));
    return resumed;
  }

  TransactionStates states_after(const sql::Statement& statement, const Routine& caller, TransactionState state) {
    if (statement.as<sql::Begin>() != nullptr) return {open};
    if (const auto* end = statement.as<sql::EndTransaction>()) return {end->chain ? open : idle_};
    if (const auto* definition = statement.as<sql::DefinitionPtr>();
        definition != nullptr && !(*definition)->concerns_temporary_tables())
      return {idle_};
    if (const auto* call = statement.as<sql::CallProcedure>())
      return states_after_call(extract_.procedure(call->name, caller.name.database), state);
    return {state != none && writes_transactional(statement, caller) ? has_written : state};
  }

  /// A procedure that calls itself may leave any state.
  TransactionStates states_after_call(const Routine& procedure, TransactionState state) {
    const auto [known, is_new] = exits_.try_emplace({&procedure, state}, TransactionStates{idle_, open, has_written});
    if (is_new) known->second = follow(procedure, state).at_end;
    return known->second;
  }

  bool writes_transactional(const sql::Statement& statement, const Routine& caller) const {
    const auto writes = [&](const sql::TableMention& mention) {
      const ExtractedTable* table = extract_.find_table(resolved(mention.name, caller.name.database));
      if (mention.writes.empty()) return false;
      const bool may_reach_others = table == nullptr || !table->schema->triggers.empty();
      return may_reach_others ? extract_.writes_transactional() : table->schema->is_transactional();
    };
    const auto may_write = [&](const ObjectName& name) {
      const Routine* function = extract_.find_function(name, caller.name.database);
      return function != nullptr && extract_.may_write(*function) && extract_.writes_transactional();
    };
    return std::ranges::any_of(statement.mentions.tables, writes) ||
           std::ranges::any_of(statement.mentions.functions, may_write);
  }

  const Extract& extract_;
  TransactionState idle_;  // after a commit
  std::map<std::pair<const Routine*, TransactionState>, TransactionStates> exits_;
};

}  // namespace

TransactionFlow follow_transaction(const Routine& procedure, const Extract& extract, TransactionState entry,
                                   bool autocommit) {
  return TransactionFollower(extract, autocommit).follow(procedure, entry);
}

}  // namespace replsim::audit
