#pragma once

#include "model/exec/context.hpp"

/// The text files of LOAD DATA and SELECT ... INTO OUTFILE. What a server writes is kept in its memory.
namespace replsim {

/// A server checks this before it opens the table.
void check_local_is_allowed(const Context& context, const sql::Load& load);
/// What the statement reads: the file that came with its event, one that its server has written, or the scenario's.
std::shared_ptr<const LoadedFile> open_data_file(Context& context, const sql::Load& load);
/// Raises 1086 if the server has a file of that name.
void write_data_file(Context& context, const sql::DataFile& file, std::span<const Row> rows);

/// A place in a file that is being loaded.
class DataFileReader {
 public:
  struct Line {
    std::vector<std::optional<std::string>> fields;  // none is NULL
    bool has_more = false;                           // than the fields that were asked for
  };

  DataFileReader(const sql::DataFile& layout, std::string_view text) : layout_(&layout), rest_(text) {}

  /// Returns whether anything was left of the line.
  bool skip_line();
  /// Nothing at the end of the file.
  std::optional<Line> read_line(std::size_t most_fields);

 private:
  enum class FieldEnd : std::uint8_t { field, line };

  bool take(std::string_view text);
  std::optional<FieldEnd> take_end();
  /// Adds the character that an escape stands for, and returns whether there was one.
  bool take_escape(std::string& field, bool& is_null);
  FieldEnd read_field(Line& line);

  const sql::DataFile* layout_;
  std::string_view rest_;
};

}  // namespace replsim
