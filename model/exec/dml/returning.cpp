#include "model/exec/dml/returning.hpp"

#include <array>

namespace replsim {

Returning::Returning(Binder& binder, std::span<const sql::SelectItem> items, Scope& scope) {
  if (items.empty()) return;
  std::vector<Node> outputs;
  for (NamedNode& item : binder.bind_items(items, scope)) {
    result_.metadata.push_back({item.name, item.node.type});
    result_.columns.push_back(std::move(item.name));
    outputs.push_back(std::move(item.node));
  }
  outputs_ = std::make_shared<const std::vector<Node>>(std::move(outputs));
}

void Returning::add(Context& context, std::span<const Value> row) {
  if (!outputs_) return;
  const std::array rows{row.data()};
  std::vector<Value> values = evaluate_all(*outputs_, {context, rows});
  if (context.is_blocked()) not_modelled("a wait in a RETURNING clause");
  result_.rows.push_back(Row::moved_from(values));
}

void Returning::finish(Context& context) const {
  if (outputs_) context.session.running.result.rows = std::make_shared<const ResultSet>(result_);
}

}  // namespace replsim
