#include "model/exec/dml/plan_cache.hpp"

#include <bit>

namespace replsim {
namespace {

/// A plan takes memory in proportion to its statement's text.
constexpr std::size_t most_text_bytes = 65536;
constexpr std::size_t most_plans_for_a_shape = 64;
constexpr std::size_t longest_statement = 8192;

/// While it lives, the binder notes what it assumes there.
class NotingAssumptions {
 public:
  NotingAssumptions(Context& context, PlanAssumptions& assumptions) : context_(context) {
    context.assumptions = &assumptions;
  }
  NotingAssumptions(const NotingAssumptions&) = delete;
  NotingAssumptions& operator=(const NotingAssumptions&) = delete;
  ~NotingAssumptions() { context_.assumptions = nullptr; }

 private:
  Context& context_;
};

ChangePlan make_plan(Context& context, const sql::Statement& statement, PlanAssumptions& assumptions) {
  const std::size_t warnings = context.diagnostics().warnings.size();
  const NotingAssumptions noting(context, assumptions);
  BoundChange bound = statement.as<sql::Insert>() != nullptr   ? bind_change(context, *statement.as<sql::Insert>())
                      : statement.as<sql::Update>() != nullptr ? bind_change(context, *statement.as<sql::Update>())
                                                               : bind_change(context, *statement.as<sql::Delete>());
  if (context.diagnostics().warnings.size() > warnings || statement.text.view.size() > longest_statement)
    assumptions.forbid_reuse();
  ChangePlan plan{std::move(bound.frame), std::move(bound.written), statement.mentions};
  for (const sql::StoredExprPtr& expression : bound.defaults) plan.mentions.add(*expression->mentions);
  return plan;
}

/// A statement of a routine, or a prepared one, has no shape. It is parsed only once, so its address stands for it.
std::uint64_t key_of(const sql::Statement& statement) {
  return statement.shape.text.empty() ? std::bit_cast<std::uintptr_t>(&statement) : statement.shape.hash;
}

}  // namespace

/// What binding reads of a session, other than through its PlanAssumptions.
class PlanCache::SessionState {
 public:
  explicit SessionState(const Context& context)
      : settings_(context.settings()), database_(context.session.database), modes_(modes_of(context)) {}

  bool describes(const Context& context) const {
    return modes_ == modes_of(context) && database_ == context.session.database &&
           settings_.binds_like(context.settings());
  }

 private:
  static std::tuple<Isolation, bool, bool> modes_of(const Context& context) {
    return {context.session.isolation(), context.diagnostics().is_strict(), context.server.reads_backwards};
  }

  Settings settings_;
  std::string database_;
  std::tuple<Isolation, bool, bool> modes_;
};

struct PlanCache::Entry {
  sql::StatementPtr statement;
  SessionState session;
  PlanAssumptions assumptions;
  ChangePlan plan;

  bool has_shape_of(const sql::Statement& other) const {
    return &other == statement.get() || (!other.shape.text.empty() && other.shape.text == statement->shape.text);
  }
};

PlanCache::EntryPtr PlanCache::find(Context& context, const sql::Statement& statement,
                                    std::span<const TypedValue> literals) {
  const std::lock_guard lock(mutex_);
  const auto found = by_shape_.find(key_of(statement));
  if (found == by_shape_.end()) return nullptr;
  for (EntryPtr& entry : found->second) {
    std::optional<Row> slots =
        entry->has_shape_of(statement) ? entry->assumptions.match(context, literals) : std::nullopt;
    if (!slots || !entry->session.describes(context)) continue;
    context.session.running.statement.slots = std::move(*slots);
    if (&entry != found->second.data())
      entry.swap(found->second.front());  // the next statement is likely to need it too
    return found->second.front();
  }
  return nullptr;
}

void PlanCache::add(const sql::Statement& statement, EntryPtr entry) {
  const std::lock_guard lock(mutex_);
  if (text_bytes_ > most_text_bytes) {
    by_shape_.clear();
    text_bytes_ = 0;
  }
  text_bytes_ += statement.text.view.size();
  Entries& entries = by_shape_[key_of(statement)];
  if (entries.size() == most_plans_for_a_shape) entries.pop_back();
  entries.insert(entries.begin(), std::move(entry));
}

std::shared_ptr<const ChangePlan> PlanCache::plan_for(Context& context, const sql::StatementPtr& statement) {
  std::vector<TypedValue> literals = literal_slots(context, *statement);
  EntryPtr entry = find(context, *statement, literals);
  if (entry) {
    entry->assumptions.open_tables(context);
  } else {
    PlanAssumptions assumptions(std::move(literals));
    ChangePlan plan = make_plan(context, *statement, assumptions);
    context.session.running.statement.slots = assumptions.slot_values();
    entry =
        std::make_shared<const Entry>(Entry{statement, SessionState(context), std::move(assumptions), std::move(plan)});
    if (entry->assumptions.is_reusable() && !context.is_blocked()) add(*statement, entry);
  }
  if (context.is_blocked()) return nullptr;
  const ChangePlan* plan = &entry->plan;
  return {std::move(entry), plan};
}

}  // namespace replsim
