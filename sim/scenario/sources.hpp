#pragma once

#include <filesystem>
#include <map>

#include "reports/run/report.hpp"
#include "sim/io/input_file.hpp"

namespace replsim {

/// The text of a scenario and of what it includes. Everything parsed from it is a view into it, so any such view can
/// be turned back into a file, line and column.
class Sources {
 public:
  /// Drops the CR of each CRLF. Gives the file's index. A file that comes in parts is added
  /// once for each, with the line that it starts at.
  std::uint32_t add(std::string name, std::string text, std::uint32_t first_line = 1);

  const std::string& name(std::uint32_t file) const { return files_[file].name; }
  const std::shared_ptr<std::string>& text(std::uint32_t file) const { return files_[file].text; }
  std::size_t line_count(std::uint32_t file) const { return files_[file].line_starts.size(); }
  std::vector<std::string> names() const;
  /// Nothing if the position is in none of the files.
  std::optional<Place> locate(const char* position) const;

 private:
  struct File {
    std::string name;
    std::shared_ptr<std::string> text;
    std::vector<std::uint32_t> line_starts;
    std::uint32_t first_line = 1;
  };
  std::vector<File> files_;
  std::map<const char*, std::uint32_t> by_address_;  // of their texts, since a test has one for each statement
};

}  // namespace replsim
