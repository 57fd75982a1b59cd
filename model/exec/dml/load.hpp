#pragma once

#include "model/exec/dml/data_file.hpp"
#include "model/exec/dml/target.hpp"

/// Makes rows of the lines of a file, for LOAD DATA.
namespace replsim {

struct LoadPlan {
  /// A column, or the name of a user variable.
  using FieldTarget = std::variant<std::size_t, std::string>;

  std::shared_ptr<const sql::Load> statement;
  std::vector<FieldTarget> targets;
  std::vector<ColumnAssignment> assignments;
};

class Loader {
 public:
  /// The log carries the file with the statement.
  Loader(Context& context, const LoadPlan& plan);

  /// `row` arrives with the defaults. Returns false at the end of the file.
  bool fill(Context& context, const Target& target, std::vector<Value>& row);

 private:
  Value value_of(const std::optional<std::string>& field) const;
  void put_null(Context& context, const Target& target, std::vector<Value>& row, std::size_t column) const;
  void put_missing(Context& context, const Target& target, std::vector<Value>& row, std::size_t column) const;

  const LoadPlan* plan_;
  std::shared_ptr<const LoadedFile> file_;
  DataFileReader reader_;
  std::uint64_t row_number_ = 0;
  bool has_more_fields_ = false;  // than targets, in the last line
};

}  // namespace replsim
