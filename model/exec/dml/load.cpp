#include "model/exec/dml/load.hpp"

namespace replsim {

Loader::Loader(Context& context, const LoadPlan& plan)
    : plan_(&plan), file_(open_data_file(context, *plan.statement)), reader_(plan.statement->file, *file_->bytes) {
  context.session.running.statement.inputs.file = file_;
  const std::uint64_t ignored = std::min<std::uint64_t>(plan.statement->ignored_lines, file_->bytes->size());
  for (std::uint64_t line = 0; line < ignored; ++line) reader_.skip_line();
}

Value Loader::value_of(const std::optional<std::string>& field) const {
  if (!field) return {};
  const Charset charset = charset_of(*file_->collation);
  const std::optional<std::string> text = decode(*field, charset);
  if (!text)
    not_modelled(fmt::format("a field that is not valid {}, in row {} of the file", name_of(charset), row_number_),
                 plan_->statement->file.source, "name the file's CHARACTER SET, or binary");
  return Value::text(*text, {*file_->collation, Derivation::column});
}

void Loader::put_null(Context& context, const Target& target, std::vector<Value>& row, std::size_t column) const {
  const Column& definition = target.schema().columns[column];
  row[column] = {};
  if (definition.nullable || definition.auto_increment || target.has_trigger(RowOperation::insert)) return;
  if (definition.type.kind == Type::Kind::timestamp) return target.put_now(context, row, column);
  context.diagnostics().complain(
      ErrorCode::null_to_not_null,
      fmt::format("Column set to default value; NULL supplied to NOT NULL column '{}' at row {}", definition.name,
                  row_number_));
  row[column] = zero_value(definition.type);
}

/// It does not get its default: it stays NULL if that is its default, and otherwise gets its type's zero.
void Loader::put_missing(Context& context, const Target& target, std::vector<Value>& row, std::size_t column) const {
  const Column& definition = target.schema().columns[column];
  context.diagnostics().complain(ErrorCode::too_few_fields,
                                 fmt::format("Row {} doesn't contain data for all columns", row_number_));
  if (definition.type.kind == Type::Kind::timestamp && !definition.nullable)
    return target.put_now(context, row, column);
  if (!definition.nullable || !row[column].is_null()) row[column] = zero_value(definition.type);
}

bool Loader::fill(Context& context, const Target& target, std::vector<Value>& row) {
  // The last row is written by now, which in a MyISAM table keeps this a warning.
  if (std::exchange(has_more_fields_, false))
    context.diagnostics().complain(
        ErrorCode::too_many_fields,
        fmt::format("Row {} was truncated; it contained more data than there were input columns", row_number_));
  const std::optional<DataFileReader::Line> line = reader_.read_line(plan_->targets.size());
  if (!line) return false;
  ++row_number_;
  for (std::size_t at = 0; at < plan_->targets.size(); ++at) {
    const Value value = at < line->fields.size() ? value_of(line->fields[at]) : Value{};
    const auto* column = std::get_if<std::size_t>(&plan_->targets[at]);
    if (column == nullptr) {
      write_user_variable(context.session, std::get<std::string>(plan_->targets[at]), value);
    } else if (at >= line->fields.size()) {
      put_missing(context, target, row, *column);
    } else if (value.is_null()) {
      put_null(context, target, row, *column);
    } else if (!target.schema().columns[*column].is_set_by_server()) {
      target.put(context, row, *column, value);
    }
  }
  const std::array<const Value*, 1> rows{row.data()};
  run_assignments(target, plan_->assignments, row, {context, rows});
  has_more_fields_ = line->has_more;
  return true;
}

}  // namespace replsim
