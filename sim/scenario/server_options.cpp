#include "sim/scenario/server_options.hpp"

#include "model/cluster/configuration.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/io/placed_refusal.hpp"

namespace replsim {

std::vector<std::string> server_options_in(const std::filesystem::path& path, const Policy& policy) {
  OptionFile file;
  read_option_file(path, policy, file);
  if (!file.unread.empty())
    throw PlacedRefusal(Diagnostic{file.unread.front().first, "this line cannot be read: " + file.unread.front().why});
  std::vector<std::string> words;
  for (const FileOption& option : file.options) {
    if (option.is_loose && !has_variable(policy, option.name)) continue;
    try {
      Configuration(1, policy).set(option.name, option.value);
      if (variable_named(option.name).domain == VariableInfo::Domain::list &&
          option.value.find(',') != std::string::npos)
        throw Refusal(fmt::format("a server reads {}={} as one name with a comma in it", option.name, option.value), {},
                      "repeat the option for each name");
    } catch (const Refusal& refusal) {
      throw PlacedRefusal(refusal, option.place);
    }
    words.push_back(option.name + '=' + option.value);
  }
  return words;
}

}  // namespace replsim
