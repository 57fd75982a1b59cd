#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/value/value.hpp"

/// JSON documents, held as the text that MySQL prints: keys sorted by length, a space after each , and :
namespace replsim::json {

/// Nothing if the text is not JSON.
std::optional<std::string> normalize(std::string_view text);
/// Likewise, but numbers stay as they were written.
std::optional<std::string> normalize_keeping_digits(std::string_view text);
std::string from_value(const Value& value);
/// A number, string or boolean as an SQL value; anything else stays JSON.
Value to_scalar(std::string_view document);
/// The content of a string; any other document as it is.
std::string unquote(std::string_view document);

std::string make_array(std::span<const Value> items);
/// From keys and values in turn.
std::string make_object(std::span<const Value> items);

/// Several paths, or a wildcard, give an array of what they match.
std::optional<std::string> extract(std::string_view document, std::span<const std::string> paths);
/// Each value that the path matches.
std::vector<std::string> matches(std::string_view document, std::string_view path);

enum class Edit : std::uint8_t { set, insert, replace, remove, append };
/// Where JSON is text, an object keeps its keys as they were written, and a new one goes last.
enum class KeyOrder : std::uint8_t { sorted, as_written };
std::string edit(std::string_view document, Edit kind, std::string_view path, const Value& value,
                 KeyOrder order = KeyOrder::sorted);
/// One change of a partial update, with the numbers that the log gives their kinds.
struct Diff {
  enum class Kind : std::uint8_t { replace, insert, remove };
  Kind kind = Kind::replace;
  std::string path;
  std::string value;  // a document, unless it removes
};
/// Nothing if the document has no place for the change.
std::optional<std::string> apply(std::string_view document, const Diff& diff);
std::string merge_patch(std::string_view document, std::string_view patch);
bool contains(std::string_view document, std::string_view candidate);
std::string merge_preserve(std::string_view document, std::string_view other);
bool overlaps(std::string_view document, std::string_view other);
/// Whether `item` is the document, or one of its elements if that is an array.
bool has_member(std::string_view document, std::string_view item);
std::size_t depth(std::string_view document);
/// Whether the path can match several values.
bool has_wildcard(std::string_view path);
std::size_t length(std::string_view document);
std::string_view type_name(std::string_view document);
std::optional<std::string> keys(std::string_view document);

}  // namespace replsim::json
