#include "neural/terms.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "data/cell.hpp"

namespace propter::neural {
namespace {

bool is_quote(char byte) { return byte == '\'' || byte == '"'; }

/// Calls `visit(position, depth)` for each byte; `depth` counts the brackets round it, and is -1 inside quotes.
template <class Visit>
void scan_term(std::string_view text, Visit visit) {
  int depth = 0;
  char quote = 0;
  bool escaped = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (quote != 0) {
      if (byte == quote && !escaped) quote = 0;
      escaped = byte == '\\' && !escaped;
      visit(at, -1);
      continue;
    }
    if (is_quote(byte)) quote = byte;
    if ((byte == ')' || byte == ']') && depth > 0) --depth;
    visit(at, quote != 0 ? -1 : depth);
    if (byte == '(' || byte == '[') ++depth;
  }
}

}  // namespace

std::vector<std::string> split_terms(std::string_view text) {
  std::vector<std::string> terms;
  std::size_t start = 0;
  scan_term(text, [&](std::size_t at, int depth) {
    if (depth != 0 || text[at] != ',') return;
    terms.emplace_back(data::trimmed(text.substr(start, at - start)));
    start = at + 1;
  });
  if (!data::trimmed(text).empty()) terms.emplace_back(data::trimmed(text.substr(start)));
  return terms;
}

std::string join_terms(std::span<const std::string> terms) {
  std::string text;
  for (const std::string& term : terms) text.append(&term == terms.data() ? "" : ",").append(term);
  return text;
}

std::optional<Compound> as_compound(std::string_view term) {
  std::vector<std::size_t> brackets;
  scan_term(term, [&](std::size_t at, int depth) {
    if (depth == 0 && std::string_view("()[]").contains(term[at])) brackets.push_back(at);
  });
  if (brackets.size() != 2 || brackets[1] + 1 != term.size() || (term.back() == ']') != (brackets[0] == 0)) return {};
  return Compound{std::string(term.substr(0, brackets[0])),
                  split_terms(term.substr(brackets[0] + 1, brackets[1] - brackets[0] - 1))};
}

std::optional<Compound> as_embedding(std::string_view term) {
  const auto tensor = term.starts_with("tensor(nn(") ? as_compound(term) : std::nullopt;
  const auto call = tensor && tensor->arguments.size() == 1 ? as_compound(tensor->arguments[0]) : std::nullopt;
  auto inputs = call && call->arguments.size() == 2 ? as_compound(call->arguments[1]) : std::nullopt;
  if (!inputs) return std::nullopt;
  return Compound{call->arguments[0], std::move(inputs->arguments)};
}

std::vector<std::string> with_input_replaced(std::vector<std::string> inputs, std::string_view term,
                                             std::string_view replacement, std::size_t depth) {
  for (std::string& input : inputs) {
    if (term_key(input) == term_key(term)) {
      input = replacement;
    } else if (const auto embedding = depth < max_embedding_depth ? as_embedding(input) : std::nullopt) {
      const auto replaced = with_input_replaced(embedding->arguments, term, replacement, depth + 1);
      if (replaced != embedding->arguments)
        input = "tensor(nn(" + embedding->name + ",[" + join_terms(replaced) + "]))";
    }
  }
  return inputs;
}

std::string quoted_atom(std::string_view text) {
  std::string atom = "'";
  for (const char byte : text) atom.append(byte == '\'' || byte == '\\' ? "\\" : "").push_back(byte);
  return atom + "'";
}

std::string as_term(const std::string& text) {
  const auto in_name = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  const auto compound = as_compound(text);
  const std::string& name = compound ? compound->name : text;
  const bool is_name = std::ranges::all_of(name, in_name) && (name.empty() ? compound.has_value() : name[0] >= 'a');
  double number = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size();
  return !text.empty() && (is_name || is_number || is_quote(text[0])) ? text : quoted_atom(text);
}

std::string term_key(std::string_view term) {
  if (term.size() >= 2 && is_quote(term.front()) && term.find(term.front(), 1) + 1 == term.size())
    return std::string(term.substr(1, term.size() - 2));
  std::string key;
  scan_term(term, [&](std::size_t at, int depth) {
    if (depth <= 0 || term[at] != ' ') key += term[at];
  });
  return key;
}

}  // namespace propter::neural
