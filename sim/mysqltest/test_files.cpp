#include "sim/mysqltest/test_files.hpp"

#include <filesystem>

#include "model/base/text.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {
namespace {

/// A server's data folder lies two below the var folder.
std::string normal_path(std::string_view path) {
  constexpr std::string_view up = "../../";
  const std::size_t ups = path.find(up);
  const std::string whole = ups == std::string_view::npos
                                ? std::string(path)
                                : fmt::format("{}/{}", TestFiles::var_folder, path.substr(ups + up.size()));
  return std::filesystem::path(whole).lexically_normal().string();
}

bool is_in_data_folder(const World& world, const std::string& path) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (path.starts_with(world.server(id).instance.globals.text("datadir"))) return true;
  }
  return path.ends_with(".err") || path.starts_with(fmt::format("{}/mysqld.", TestFiles::var_folder)) ||
         path.starts_with(fmt::format("{}/log/", TestFiles::var_folder));
}

struct ServerFile {
  ServerId server = 0;
  std::string name;  // as its statement gave it
};

/// A server puts a file without a folder into its data folder.
std::optional<ServerFile> find_server_file(const World& world, const std::string& path) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Instance& server = world.server(id).instance;
    for (const auto& entry : server.files) {
      const std::string own = normal_path(entry.first);
      if (own == path || (path.starts_with(server.globals.text("datadir")) && path.ends_with('/' + own)))
        return ServerFile{id, entry.first};
    }
  }
  return std::nullopt;
}

}  // namespace

std::shared_ptr<const std::string> TestFiles::read(std::string_view path) const {
  const std::string name = normal_path(path);

  const World& world = fleet_.world();
  if (const std::optional<ServerFile> file = find_server_file(world, name))
    return world.server(file->server).instance.files.at(file->name);
  if (const auto own = written_.find(name); own != written_.end()) return own->second;
  if (is_in_data_folder(world, name)) not_modelled("the files that a server keeps", {}, name);
  const bool is_standard_data = name.starts_with(fmt::format("{}/std_data/", var_folder));
  if (name.starts_with(var_folder) && !is_standard_data) return nullptr;
  const std::size_t prefix = is_standard_data                                    ? var_folder.size() + 1
                             : name.starts_with(fmt::format("{}/", tree_folder)) ? tree_folder.size() + 1
                                                                                 : 0;
  std::optional<std::string> text = tree_.read(tree_.root() / name.substr(prefix));
  return text ? std::make_shared<const std::string>(std::move(*text)) : nullptr;
}

void TestFiles::write(std::string_view path, std::string text) {
  const std::string name = normal_path(path);
  if (is_in_data_folder(fleet_.world(), name)) not_modelled("the files that a server keeps", {}, name);
  if (text.size() > largest_value) past_limit("bytes in a test's file", largest_value);
  if ((bytes_written_ += text.size()) > most_bytes_handled) past_limit("bytes that a test writes", most_bytes_handled);
  written_[name] = std::make_shared<const std::string>(std::move(text));
}

bool TestFiles::remove(std::string_view path) {
  const std::string name = normal_path(path);
  if (const std::optional<ServerFile> file = find_server_file(fleet_.world(), name)) {
    fleet_.direct(fmt::format(".remove {} {}", server_name(file->server), login_word(file->name)));
    return true;
  }
  const bool exists = read(name) != nullptr;
  written_[name] = nullptr;
  return exists;
}

}  // namespace replsim::mysqltest
