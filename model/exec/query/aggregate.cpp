#include "model/exec/query/aggregate.hpp"

#include <cmath>

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/select.hpp"
#include "model/policy/rules.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

Value add_to_sum(const Value& sum, const Value& value, const Type& type, Diagnostics& diagnostics) {
  if (type.is_floating()) return Value::real(to_real(sum, diagnostics) + to_real(value, diagnostics), type.scale);
  return Value::decimal(to_decimal(sum, diagnostics) + to_decimal(value, diagnostics));
}

Value combine_bits(std::string_view name, const Value& so_far, const Value& value, Diagnostics& diagnostics) {
  const auto bits = static_cast<std::uint64_t>(to_integer(value, diagnostics));
  if (so_far.is_null()) return Value::unsigned_integer(bits);
  const auto before = static_cast<std::uint64_t>(so_far.as_integer());
  return Value::unsigned_integer(name == "bit_and" ? before & bits : name == "bit_or" ? before | bits : before ^ bits);
}

}  // namespace

Type aggregate_type(const AggregatePlan& plan, const Context& context) {
  constexpr int digits_gained_by_sum = 22;
  const std::string& name = plan.name;
  if (name == "count") return Type::integer();
  if (name.starts_with("bit_")) return Type::integer(true);
  if (name.starts_with("json_")) return Type::json();
  if (name == "group_concat") return Type::text(Signature{plan.arguments, context}.merged_rules(), ~0U);
  const Type& argument = plan.arguments.front().type;
  if (name == "min" || name == "max")
    return argument.has_members() ? Type::text(argument.rules, argument.length) : argument;
  const int extra = name == "sum" ? 0 : context.settings().as<int>(Variable::div_precision_increment);
  if (name != "sum" && name != "avg") {
    const bool is_fixed = argument.is_number() && context.server.policy.is_on(Rule::variance_has_fixed_scale);
    return is_fixed ? Type::real(argument.scale + extra) : Type::real();
  }
  if (argument.is_exact() || argument.is_temporal()) {
    return Type::decimal(static_cast<int>(argument.length) + digits_gained_by_sum, argument.scale + extra);
  }
  return argument.is_floating() ? Type::real(argument.scale + extra) : Type::real();
}

void Accumulator::add(const AggregatePlan& plan, const Env& env) {
  std::vector<Value> values = evaluate_all(plan.arguments, env);
  const std::string& name = plan.name;
  if (!name.starts_with("json_") && std::ranges::any_of(values, &Value::is_null)) return;
  const Key identity = plan.distinct ? key_of(values) : Key{};
  if (plan.distinct && !seen_.insert(identity).second) return;
  ++count_;
  Diagnostics& diagnostics = env.context.diagnostics();
  if (name == "sum" || name == "avg") {
    running_ = add_to_sum(running_, values.front(), plan.type, diagnostics);
  } else if (name == "min" || name == "max") {
    const int sign = name == "min" ? -1 : 1;
    if (running_.is_null() || sign * compare(values.front(), running_, env.context.conversion()) > 0)
      running_ = values.front();
  } else if (name.starts_with("bit_")) {
    running_ = combine_bits(name, running_, values.front(), diagnostics);
  } else if (name != "count") {
    // DISTINCT is done by sorting, which shows in the order of GROUP_CONCAT.
    kept_.emplace_back(plan.order.empty() ? identity : sort_key_of(plan.order, env), std::move(values));
  }
}

Value Accumulator::concatenation(const AggregatePlan& plan, Context& context) {
  std::ranges::stable_sort(kept_, {}, &decltype(kept_)::value_type::first);
  std::vector<std::string> pieces(kept_.size());
  for (std::size_t at = 0; at < kept_.size(); ++at) {
    for (const Value& value : kept_[at].second) pieces[at] += to_text(value, plan.type.charset());
  }
  std::string text = join(pieces, plan.separator);
  const auto most = context.settings().as<std::size_t>(Variable::group_concat_max_len);
  if (text.size() > most) {
    context.diagnostics().complain(ErrorCode::group_concat_cut, "A row was cut by GROUP_CONCAT()");
    const Charset charset = plan.type.charset();
    text.resize(
        character_offset(text, character_count(std::string_view(text).substr(0, most + 1), charset) - 1, charset));
  }
  return Value::text(text, plan.type.rules);
}

Value Accumulator::spread(const AggregatePlan& plan, Diagnostics& diagnostics) const {
  double mean = 0;
  double squares = 0;
  double count = 0;
  for (const auto& entry : kept_) {
    const double value = to_real(entry.second.front(), diagnostics);
    const double before = std::exchange(mean, mean + (value - mean) / (count + 1));
    squares += (value - before) * (value - mean);
    ++count;
  }
  const double freedom = plan.name.ends_with("_samp") ? count - 1 : count;
  if (freedom == 0) return {};
  return Value::real(plan.name.starts_with("std") ? std::sqrt(squares / freedom) : squares / freedom, plan.type.scale);
}

Value Accumulator::result(const AggregatePlan& plan, Context& context) {
  const std::string& name = plan.name;
  if (name == "count") return Value::integer(count_);
  if (count_ == 0)
    return name.starts_with("bit_") ? Value::unsigned_integer(name == "bit_and" ? ~std::uint64_t{0} : 0) : Value{};
  if (name == "avg") {
    if (plan.type.is_floating()) return Value::real(running_.as_real() / static_cast<double>(count_), plan.type.scale);
    return Value::decimal(running_.as_decimal().divided_by(
        Decimal(count_), context.settings().as<int>(Variable::div_precision_increment)));
  }
  if (kept_.empty())
    return running_.flavor() == Value::Flavor::member ? running_.with_rules(running_.rules()) : running_;
  if (name == "group_concat") return concatenation(plan, context);
  if (!name.starts_with("json_")) return spread(plan, context.diagnostics());
  std::vector<Value> items;
  for (const auto& entry : kept_) items.insert(items.end(), entry.second.begin(), entry.second.end());
  note_json_members(items, context);
  return Value::json(name == "json_arrayagg" ? json::make_array(items) : json::make_object(items));
}

}  // namespace replsim
