#include "model/exec/dml/data_file.hpp"

#include "model/exec/resolve_type.hpp"
#include "model/exec/variables.hpp"

namespace replsim {
namespace {

void check_separators(const sql::DataFile& file) {
  if (file.quote.size() > 1 || file.escape.size() > 1)
    fail(ErrorCode::wrong_field_terminators, "Field separator argument is not what is expected");
}

/// The default of secure_file_priv depends on the build, so it binds only where it has been given.
void check_secure_file_priv(const Settings& globals, const std::string& path) {
  if (std::ranges::count(globals.named_settings(), "secure_file_priv") == 0) return;
  const std::string folder = globals.text("secure_file_priv");
  if (same_word(folder, "NULL") || !path.starts_with(folder) ||
      (!folder.empty() && path.find("..") != std::string::npos))
    fail(ErrorCode::option_prevents_statement,
         "The server is running with the --secure-file-priv option so it cannot execute this statement");
}

std::string escaped(std::string_view text, const sql::DataFile& file) {
  const std::string special =
      file.escape + file.line_end.front() + (file.quote.empty() ? file.field_end.substr(0, 1) : file.quote) + '\0';
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string::npos) result += file.escape;
    result += character == '\0' && !file.escape.empty() ? '0' : character;
  }
  return result;
}

std::string field_text(const Value& value, const sql::DataFile& file) {
  if (value.is_null()) return file.is_raw ? std::string(1, '\0') : file.escape.empty() ? "NULL" : file.escape + 'N';
  const Charset charset = file.charset.empty() ? Charset::binary : charset_named(file.charset);
  std::string bytes = encode(to_text(value, charset), charset);
  if (file.is_raw) return bytes;
  const bool is_number = Type::of(value).is_number();
  const std::string quote = is_number && file.quotes_only_text ? "" : file.quote;
  return quote + (is_number ? bytes : escaped(bytes, file)) + quote;
}

}  // namespace

void check_local_is_allowed(const Context& context, const sql::Load& load) {
  if (load.is_local && !context.session.running.logged_file && !context.server.globals.is_on(Variable::local_infile))
    fail(ErrorCode::local_files_disabled,
         "Loading local data is disabled; this must be enabled on both the client and server sides");
}

std::shared_ptr<const LoadedFile> open_data_file(Context& context, const sql::Load& load) {
  const std::shared_ptr<const LoadedFile>& logged = context.session.running.logged_file;
  if (logged && logged->collation) return logged;
  const sql::DataFile& file = load.file;
  const Instance& server = context.server;
  check_separators(file);
  if (!load.is_local && !logged) check_secure_file_priv(server.globals, file.path);
  const Collation usual = collation_named(read_system_variable(context, {{}, "collation_database"}, {}).to_string());
  const Collation collation = resolve_collation(context, {file.charset}, usual, file.source);
  if (is_wide(charset_of(collation)))
    not_modelled(fmt::format("loading a file in {}", name_of(charset_of(collation))), file.source);
  if (logged) return std::make_shared<const LoadedFile>(LoadedFile{logged->bytes, collation});
  if (const auto& sent = context.session.running.local_file; sent)
    return std::make_shared<const LoadedFile>(LoadedFile{sent, collation});
  const auto own = server.files.find(file.path);
  if (own == server.files.end() && server.served)
    fail(ErrorCode::option_prevents_statement, "A simulated server reads no file of its host; use LOAD DATA LOCAL");
  if (own == server.files.end() && !server.data_files) not_modelled("reading a file here", file.source);
  return std::make_shared<const LoadedFile>(
      LoadedFile{own != server.files.end() ? own->second : server.data_files->read(file.path, file.source), collation});
}

void write_data_file(Context& context, const sql::DataFile& file, std::span<const Row> rows) {
  check_separators(file);
  check_secure_file_priv(context.server.globals, file.path);
  if (context.server.files.contains(file.path)) fail(ErrorCode::file_exists, "File '{}' already exists", file.path);
  std::string text;
  for (const Row& row : file.is_raw ? rows.first(std::min<std::size_t>(rows.size(), 1)) : rows) {
    std::vector<std::string> fields;
    for (const Value& value : row) fields.push_back(field_text(value, file));
    text += file.is_raw ? join(fields, "") : file.line_start + join(fields, file.field_end) + file.line_end;
  }
  context.server.files[file.path] = std::make_shared<const std::string>(std::move(text));
  if (file.is_raw && rows.size() > 1) fail(ErrorCode::too_many_rows, "Result consisted of more than one row");
}

bool DataFileReader::take(std::string_view text) {
  if (text.empty() || !rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

/// Where both ends are the same text, a line ends only with its last field.
std::optional<DataFileReader::FieldEnd> DataFileReader::take_end() {
  if (rest_.empty() || (layout_->line_end != layout_->field_end && take(layout_->line_end))) return FieldEnd::line;
  return take(layout_->field_end) ? std::optional(FieldEnd::field) : std::nullopt;
}

bool DataFileReader::take_escape(std::string& field, bool& is_null) {
  constexpr std::string_view letters = "ntrb0Z";
  constexpr std::string_view meanings{"\n\t\r\b\0\032", letters.size()};
  const std::string& escape = layout_->escape;
  // An escape that is also the quote escapes only itself.
  if (rest_.size() < 2 || (escape == layout_->quote && rest_[1] != rest_[0]) || !take(escape)) return false;
  const std::size_t letter = letters.find(rest_.front());
  is_null = rest_.front() == 'N';
  field += letter == std::string_view::npos ? rest_.front() : meanings[letter];
  rest_.remove_prefix(1);
  return true;
}

DataFileReader::FieldEnd DataFileReader::read_field(Line& line) {
  const std::string& quote = layout_->quote;
  const bool is_quoted = take(quote);
  std::string field;
  bool is_null = false;
  std::optional<FieldEnd> end;
  while (!end) {
    if (take_escape(field, is_null)) continue;
    if (!is_quoted || rest_.empty()) {
      end = take_end();
      if (is_quoted) field.insert(0, quote);  // it was never closed
    } else if (take(quote)) {
      if (!take(quote)) end = take_end();
      if (!end) field += quote;
      continue;
    }
    if (end) break;
    field += rest_.front();
    rest_.remove_prefix(1);
  }
  const bool stands_for_null = (is_null && field.size() == 1) || (!is_quoted && !quote.empty() && field == "NULL");
  line.fields.push_back(stands_for_null ? std::nullopt : std::optional(std::move(field)));
  return *end;
}

bool DataFileReader::skip_line() {
  bool has_skipped = false;
  for (; !rest_.empty() && !take(layout_->line_end); has_skipped = true) {
    take(layout_->escape);
    rest_.remove_prefix(std::min<std::size_t>(rest_.size(), 1));
  }
  return has_skipped;
}

std::optional<DataFileReader::Line> DataFileReader::read_line(std::size_t most_fields) {
  const std::size_t start = rest_.find(layout_->line_start);
  rest_.remove_prefix(start == std::string_view::npos ? rest_.size() : start + layout_->line_start.size());
  if (rest_.empty()) return std::nullopt;
  Line line;
  while (line.fields.size() < most_fields && !rest_.empty()) {
    if (read_field(line) == FieldEnd::line) return line;
  }
  line.has_more = layout_->line_end != layout_->field_end && skip_line();
  return line;
}

}  // namespace replsim
