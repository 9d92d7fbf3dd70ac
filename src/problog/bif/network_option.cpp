#include "problog/bif/network_option.hpp"

#include "base/format.hpp"
#include "base/spelling.hpp"
#include "base/unicode.hpp"
#include "data/cell.hpp"

namespace propter::problog {
namespace {

std::string_view bare_name(std::string_view text) {
  text = data::trimmed(text);
  const bool quoted = text.size() > 1 && text.front() == text.back() && (text.front() == '\'' || text.front() == '"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// The place of the name itself or, failing that, of the only one that differs from it in case. Else the size.
std::size_t place_of_name(std::string_view name, std::span<const std::string_view> names) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end()) return exact - names.begin();
  const auto alike = [wanted = with_case(name, false)](std::string_view each) {
    return with_case(each, false) == wanted;
  };
  return std::ranges::count_if(names, alike) == 1 ? std::ranges::find_if(names, alike) - names.begin() : names.size();
}

}  // namespace

std::optional<OptionText> read_network_option(Store& store, const Program& program, std::string_view text, Span span) {
  if (program.network_variables.empty()) return std::nullopt;
  text = data::trimmed(text);
  const std::size_t split = text.find_first_of("(=");
  const std::string_view name = bare_name(text.substr(0, split));
  std::vector<std::string_view> names;
  names.reserve(program.network_variables.size());
  for (const NetworkVariable& each : program.network_variables) names.push_back(each.name);
  const std::size_t place = place_of_name(name, names);
  if (place == names.size()) {
    if (!program.texts.empty() || name.starts_with("\\+")) return std::nullopt;
    const std::string_view nearest = nearest_name(name, names);
    throw Diagnostic("UnknownClause", formatted("the network has no variable {}", name), span,
                     nearest.empty() ? "" : formatted("did you mean {}?", nearest));
  }
  const NetworkVariable& chosen = program.network_variables[place];
  OptionText option{store.compound(chosen.predicate, {variable(0)})};
  if (split == std::string_view::npos) return option;

  std::string_view value = text.substr(split + 1);
  if (text[split] == '(') {
    const std::size_t close = value.find(')');
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view rest = data::trimmed(value.substr(close + 1));
    value = bare_name(value.substr(0, close));
    if (value == "_" && rest.empty()) return option;
    if (value == "_" && rest.starts_with('='))
      value = rest.substr(1);
    else if (!rest.empty())
      return std::nullopt;
  }
  value = bare_name(value);
  if (value == "*") return OptionText{option.subject, "*"_atom};
  names.assign(chosen.value_names.begin(), chosen.value_names.end());
  if (const std::size_t found = place_of_name(value, names); found < names.size())
    return OptionText{option.subject, chosen.values[found]};
  std::string listed;
  for (const std::string_view each : names) listed.append(listed.empty() ? "" : ", ").append(each);
  throw Diagnostic("InvalidValue", formatted("{} has no value {}", chosen.name, value), span,
                   formatted("its values are {}", listed));
}

}  // namespace propter::problog
