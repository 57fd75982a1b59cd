#include "sim/io/input_file.hpp"

#include <array>
#include <cerrno>
#include <utility>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unistd.h>
#include <zlib.h>

#include "model/base/text.hpp"
#include "sim/io/file_guard.hpp"

namespace replsim {
namespace {

constexpr unsigned input_block_bytes = 1U << 16U;

std::string read_all(InputFile file, std::string_view near, std::size_t most_bytes) {
  std::string text;
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file.name(), unknown);
  if (!unknown && size > most_bytes) past_limit("bytes in one file", most_bytes, near);
  if (!unknown) text.reserve(size + input_block_bytes);
  while (file.read_more(text)) {
    if (text.size() > most_bytes) past_limit("bytes in one file", most_bytes, near);
  }
  return text;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, std::string_view near, Role role)
    : name_(input_name(path)), near_(near), file_(nullptr, gzclose), converter_(nullptr, ucnv_close) {
  if (role == Role::input) FileGuard::add_input(path == "-" ? "/dev/stdin" : path);
  file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"));
  if (!file_) throw Refusal(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)), near);
}

void InputFile::refuse(const std::string& cause, std::string hint) const {
  throw PlacedRefusal(Diagnostic{{name_}, cause, std::move(hint)});
}

std::uint64_t InputFile::bytes_read() const {
  const z_off_t offset = gzoffset(file_.get());
  return static_cast<std::uint64_t>(offset < 0 ? gztell(file_.get()) : offset);
}

std::size_t InputFile::append_bytes(std::string& bytes) {
  const std::size_t start = bytes.size();
  bytes.resize(start + input_block_bytes);
  const int count = gzread(file_.get(), bytes.data() + start, input_block_bytes);
  const int cause = errno;
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO)
    throw Refusal(fmt::format("cannot read {}: {}", name_, std::generic_category().message(cause)), near_);
  if (error != Z_OK) refuse(error == Z_BUF_ERROR ? "this gzip file is cut short" : "this gzip file is corrupt");
  bytes.resize(start + static_cast<std::size_t>(count));
  return static_cast<std::size_t>(count);
}

void InputFile::take_byte_order_mark(std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t size = 0;
  const char* name = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), &size, &status);
  const std::string_view encoding = name == nullptr ? "" : name;
  if (encoding != "UTF-8" && !encoding.starts_with("UTF-16") && !encoding.starts_with("UTF-32")) return;
  bytes.erase(0, static_cast<std::size_t>(size));
  if (encoding == "UTF-8") return;
  converter_.reset(ucnv_open(name, &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
}

/// No bytes mark the end of the file.
void InputFile::append_converted(std::string_view bytes, std::string& text) {
  std::u16string units = std::exchange(unconverted_, {});
  const std::size_t start = units.size();
  units.resize(start + bytes.size() + 2);
  UErrorCode status = U_ZERO_ERROR;
  char16_t* end = units.data() + start;
  const char* next = bytes.data();
  ucnv_toUnicode(converter_.get(), &end, units.data() + units.size(), &next, next + bytes.size(), nullptr,
                 static_cast<UBool>(bytes.empty()), &status);
  if (U_FAILURE(status) != 0) refuse("this file is not in the encoding that its byte order mark names");
  if (end != units.data() && U16_IS_LEAD(end[-1])) unconverted_ = *--end;
  icu::UnicodeString(units.data(), static_cast<std::int32_t>(end - units.data())).toUTF8String(text);
}

bool InputFile::read_more(std::string& text) {
  if (has_started_ && !converter_) return append_bytes(text) > 0;
  const std::size_t start = text.size();
  std::string bytes;
  const bool has_more = append_bytes(bytes) > 0;
  const bool is_first = !std::exchange(has_started_, true);
  if (is_first) take_byte_order_mark(bytes);
  converter_ ? append_converted(bytes, text) : void(text += bytes);
  // Such a file would read as one line, and so perhaps as one comment.
  if (const std::string_view head = std::string_view(text).substr(start);
      is_first && head.find_first_of(std::string_view("\n\0", 2)) == std::string_view::npos &&
      trim(head).find('\r') != std::string_view::npos)
    refuse("the lines of this file end with CR alone", "save it with LF or CRLF");
  return has_more;
}

std::string read_text(const std::filesystem::path& path, std::string_view near, std::size_t most_bytes) {
  return read_all(InputFile(path, near), near, most_bytes);
}

std::string read_stored_text(const std::filesystem::path& path) {
  return read_all(InputFile(path, {}, InputFile::Role::stored), {}, largest_text);
}

std::filesystem::path resolve_include(const std::filesystem::path& includer, const std::filesystem::path& included) {
  const std::filesystem::path beside = (includer.parent_path() / included).lexically_normal();
  std::error_code unknown;
  return !std::filesystem::exists(beside, unknown) && std::filesystem::exists(included, unknown) ? included : beside;
}

}  // namespace replsim
