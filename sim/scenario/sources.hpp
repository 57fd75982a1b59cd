#pragma once

#include <filesystem>

#include "reports/run_report.hpp"

namespace replsim {

/// A refusal of something other than the scenario, such as a policy file, that knows its own place.
class PlacedRefusal : public Refusal {
 public:
  PlacedRefusal(const Refusal& refusal, Place where)
      : Refusal(refusal.what(), {}, refusal.hint()), place(std::move(where)) {}
  explicit PlacedRefusal(const Diagnostic& diagnostic)
      : Refusal(diagnostic.message, {}, diagnostic.hint), place(diagnostic.place) {}

  Place place;
};

/// `otherwise` is its place, unless it has its own.
Diagnostic diagnostic_of(const Refusal& refusal, Place otherwise);

/// Such a file would read as one line, and so perhaps as one comment. Throws PlacedRefusal.
void refuse_bare_returns(std::string_view text, const std::string& file);

/// The text of a scenario and of what it includes. Everything parsed from it is a view into it, so any such view can
/// be turned back into a file, line and column.
class Sources {
 public:
  static constexpr std::size_t largest_file = std::size_t{1} << 30U;

  /// Drops a byte order mark and the CR of each CRLF. Gives the file's index. A file that comes in parts is added
  /// once for each, with the line that it starts at.
  std::uint32_t add(std::string name, std::string text, std::uint32_t first_line = 1);
  /// "-" is standard input. Throws Refusal, blaming `near`.
  static std::string read(const std::filesystem::path& path, std::string_view near = {},
                          std::size_t most_bytes = largest_file);

  /// What messages call that path.
  static std::string name_of(const std::string& path) { return path == "-" ? "stdin" : path; }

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
};

}  // namespace replsim
