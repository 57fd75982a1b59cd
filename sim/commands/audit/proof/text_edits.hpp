#pragma once

#include <map>
#include <string>
#include <string_view>

namespace replsim::audit {

/// Changes to a text, each given by a view into it, as the parts of a syntax tree are. The text must outlive them.
class TextEdits {
 public:
  explicit TextEdits(std::string_view text) : text_(text) {}

  /// Whether the view points into this text. A part of a view's definition does not.
  bool covers(std::string_view part) const;
  bool empty() const { return edits_.empty(); }
  bool has_edit_at(std::string_view part) const { return edits_.contains(part.data()); }

  /// In place of any earlier edit that starts there.
  void replace(std::string_view part, std::string text) { edits_[part.data()] = {part.size(), std::move(text)}; }
  void insert(const char* position, std::string text) { edits_[position] = {0, std::move(text)}; }
  /// An edit that starts inside another is left out.
  std::string result() const;

 private:
  struct Edit {
    std::size_t size = 0;  // of what it replaces
    std::string text;
  };

  std::string_view text_;
  std::map<const char*, Edit> edits_;
};

}  // namespace replsim::audit
