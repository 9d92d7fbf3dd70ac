#include "tasks/model/names.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>

#include "base/format.hpp"
#include "data/cell.hpp"
#include "neural/terms.hpp"

namespace propter::tasks {
namespace {

constexpr std::size_t several_names = ~std::size_t{0};

}  // namespace

NameIndex::NameIndex(std::span<const std::string> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto add = [&](Map& map, std::string key) {
      if (const auto [entry, added] = map.try_emplace(std::move(key), index); !added) entry->second = several_names;
    };
    exact_.try_emplace(names[index], index);
    add(by_key_, neural::term_key(names[index]));
    add(by_folding_, data::folded(names[index]));
  }
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  const auto look = [](const Map& map, const std::string& key) {
    const auto entry = map.find(key);
    return entry == map.end() || entry->second == several_names ? std::nullopt : std::optional(entry->second);
  };
  if (const auto index = look(exact_, std::string(name))) return index;
  if (const auto index = look(by_key_, neural::term_key(name))) return index;
  return look(by_folding_, data::folded(name));
}

ValueIndex::ValueIndex(const Setting& setting)
    : setting_(setting),
      names_(setting.values),
      is_atom_(setting.values.size() == 2 && names_.find("true") && names_.find("false")) {}

std::optional<std::size_t> ValueIndex::find(std::string_view value) const {
  if (const auto truth = is_atom_ ? data::parse_truth(value) : std::nullopt)
    return (setting_.values[0] == "true") == *truth ? 0 : 1;
  if (const auto index = names_.find(value)) return index;
  // A column of whole numbers that has gaps is often saved as 3.0.
  const auto number = data::parse_number(value, data::DecimalMark::unknown);
  return number ? names_.find(formatted("{}", *number)) : std::nullopt;
}

std::string ValueIndex::problem_with(std::string_view value) const {
  return formatted("{} is not a value of {}, which has {}", value, setting_.name, some_of(setting_.values));
}

std::vector<std::optional<std::uint32_t>> match_columns(const Compiled& compiled,
                                                        std::span<const std::string> headings) {
  const NameIndex choices(compiled.columns);
  const boost::unordered_flat_set<std::string> spelt(headings.begin(), headings.end());
  std::map<std::string, std::vector<std::string>> by_shared_head;
  for (const std::string& name : compiled.columns)
    if (const std::size_t at = name.rfind('@'); at != std::string::npos)
      by_shared_head[name.substr(0, at)].push_back(name);

  std::vector<std::optional<std::uint32_t>> found(headings.size());
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (const auto choice = choices.find(headings[i])) {
      // A heading that is spelt exactly wins over one that only resembles the name.
      const std::string& name = compiled.columns[*choice];
      if (name == headings[i] || !spelt.contains(name)) found[i] = static_cast<std::uint32_t>(*choice);
    } else if (const auto shared = by_shared_head.find(neural::term_key(headings[i])); shared != by_shared_head.end()) {
      throw Error(Failure::input, "ModelError", formatted("the column {} could mean several choices", headings[i]),
                  std::nullopt, formatted("head it with one of {}", some_of(shared->second)));
    }
  }
  return found;
}

std::optional<std::size_t> find_setting(const Compiled& compiled, std::string_view name, bool observed) {
  const auto fits = [&](const Setting& setting) { return (setting.role == Setting::Role::observable) == observed; };
  std::vector<std::string> names;
  for (const Setting& setting : compiled.settings) {
    if (fits(setting) && setting.name == name) return names.size();
    names.push_back(fits(setting) ? setting.name : "\n");
  }
  return NameIndex(names).find(name);
}

Error not_a_setting(std::string_view name, bool observed) {
  return {Failure::input, "ModelError",
          formatted("the model was not compiled for {} {}", observed ? "observing" : "forcing", name), std::nullopt,
          formatted("compile it with --{0} '{1}' (in Python, {0}=[...])", observed ? "observable" : "forcible", name)};
}

std::string some_of(std::span<const std::string> names) {
  constexpr std::size_t most = 12;
  std::string text;
  for (const std::string& name : names.first(std::min(most, names.size()))) text += (text.empty() ? "" : ", ") + name;
  return names.size() > most ? formatted("{} and {} more", text, names.size() - most) : text;
}

}  // namespace propter::tasks
