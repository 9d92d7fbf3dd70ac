#include "problog/bif/bif_reader.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/components.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter::problog {
namespace {

constexpr std::size_t max_bif_entries = 10'000'000;
constexpr double bif_row_tolerance = 1e-3;  // tables are usually written to a few digits

/// Commas count as spaces, since writers of BIF differ on where they go.
class BifLexer {
 public:
  BifLexer(std::string_view text, std::uint32_t begin) : text_(text), begin_(begin) { advance(); }

  [[nodiscard]] bool at_end() const { return start_ == text_.size(); }
  [[nodiscard]] Span span() const {
    return {begin_ + static_cast<std::uint32_t>(start_), begin_ + static_cast<std::uint32_t>(end_)};
  }
  [[nodiscard]] std::string_view token() const { return text_.substr(start_, end_ - start_); }

  /// Takes the token if it is this one, in any case.
  bool accept(std::string_view wanted) {
    if (!std::ranges::equal(token(), wanted, [](char c, char lower) {
          return c == lower || (c >= 'A' && c <= 'Z' && (c | ' ') == lower);
        }))
      return false;
    advance();
    return true;
  }
  void expect(std::string_view wanted) {
    if (!accept(wanted)) fail(wanted);
  }
  std::string_view name() {
    const std::string_view word = token();
    if (at_end() || is_punctuation(word.front())) fail("a name");
    advance();
    return word.front() == '"' ? word.substr(1, word.size() - 2) : word;
  }
  double number() {
    double value = 0;
    const auto [end, error] = std::from_chars(token().begin(), token().end(), value);
    if (at_end() || error != std::errc{} || end != token().end() || !(value >= 0 && value <= 1 + bif_row_tolerance))
      fail("a probability between 0 and 1");
    advance();
    return value;
  }
  void skip_property() {
    while (!accept(";")) at_end() ? fail(";") : advance();
  }
  [[noreturn]] void fail(std::string_view wanted) const {
    throw Diagnostic("ParseError",
                     formatted("expected {}, but found {}", wanted,
                               at_end() ? "the end of the file" : first_characters(token(), 40)),
                     span());
  }

 private:
  static bool is_punctuation(char c) {
    return c == '{' || c == '}' || c == '(' || c == ')' || c == '[' || c == ']' || c == ';' || c == '|';
  }

  /// The length of the space or comment that starts at `at`.
  [[nodiscard]] std::size_t gap(std::size_t at) const {
    const auto c = static_cast<unsigned char>(text_[at]);
    if (c <= ' ' || c == ',') return 1;
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("//")) return std::min(rest.find_first_of("\r\n"), rest.size());
    if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    return c >= 0xC0 && first_character(rest).type == CharacterClass::space ? first_character(rest).bytes : 0;
  }
  void advance() {
    for (start_ = end_; !at_end() && gap(start_) != 0;) start_ += gap(start_);
    end_ = std::min(start_ + 1, text_.size());
    if (at_end() || is_punctuation(text_[start_])) return;
    if (text_[start_] == '"') {
      if (text_.find('"', end_) == std::string_view::npos)
        throw Diagnostic("ParseError", "this quotation never ends", span());
      end_ = text_.find('"', end_) + 1;
      return;
    }
    while (end_ < text_.size() && !is_punctuation(text_[end_]) && gap(end_) == 0) ++end_;
  }

  std::string_view text_;
  std::uint32_t begin_;
  std::size_t start_ = 0, end_ = 0;
};

class BifReader {
 public:
  BifReader(std::string_view text, std::uint32_t begin, Budget& budget) : in_(text, begin), budget_(budget) {}

  std::vector<BifVariable> read() {
    do {
      if (in_.accept("network")) {
        while (!in_.accept("{")) in_.name();
        while (!in_.accept("}")) in_.skip_property();
      } else if (in_.accept("variable")) {
        read_variable();
      } else if (in_.accept("probability")) {
        read_table();
      } else {
        in_.fail("network, variable or probability");
      }
    } while (!in_.at_end());
    check_network();
    return std::move(variables_);
  }

 private:
  [[noreturn]] static void invalid(std::string message, Span span, std::string help = {}) {
    throw Diagnostic("InvalidValue", std::move(message), span, std::move(help));
  }

  void read_variable() {
    BifVariable variable{.span = in_.span()};
    variable.name = in_.name();
    if (!places_.emplace(variable.name, variables_.size()).second)
      invalid(formatted("{} is declared twice", variable.name), variable.span);
    for (in_.expect("{"); !in_.accept("}");) {
      if (in_.accept("property")) {
        in_.skip_property();
        continue;
      }
      for (const auto* word : {"type", "discrete", "["}) in_.expect(word);
      const std::string_view count = in_.name();
      in_.expect("]");
      for (in_.expect("{"); !in_.accept("}"); budget_.poll()) {
        const Span span = in_.span();
        const std::string_view value = in_.name();
        if (!value_places_.emplace(std::pair(variables_.size(), value), variable.values.size()).second)
          invalid(formatted("{} has the value {} twice", variable.name, value), span);
        variable.values.push_back(value);
      }
      in_.accept(";");
      if (count != std::to_string(variable.values.size()))
        invalid(formatted("{} is to have {} values, but lists {}", variable.name, count, variable.values.size()),
                variable.span, "put a value with a space in it in double quotes");
    }
    if (variable.values.empty()) invalid(formatted("{} has no values", variable.name), variable.span);
    variables_.push_back(std::move(variable));
  }

  std::size_t read_known_variable() {
    const Span span = in_.span();
    const std::string_view name = in_.name();
    if (!places_.contains(name)) invalid(formatted("the variable {} has not been declared", name), span);
    return places_.at(name);
  }

  void read_table() {
    in_.expect("(");
    const Span span = in_.span();
    BifVariable& child = variables_[read_known_variable()];
    if (!child.rows.empty()) invalid(formatted("{} has two tables", child.name), span);
    in_.accept("|");
    std::size_t entries = child.values.size();
    while (!in_.accept(")")) {
      const std::size_t parent = read_known_variable();
      if (std::ranges::count(child.parents, parent) != 0)
        invalid(formatted("{} is listed twice as a parent", variables_[parent].name), span);
      child.parents.push_back(parent);
      entries = std::min(entries * variables_[parent].values.size(), max_bif_entries + 1);
    }
    if ((entries_ += entries) > max_bif_entries)
      throw Diagnostic("InputTooLarge", formatted("the tables have more than {} entries", max_bif_entries), span);
    child.rows.resize(entries / child.values.size());
    BifRow fallback;
    for (in_.expect("{"); !in_.accept("}"); budget_.poll()) read_entry(child, fallback);
    for (BifRow& row : child.rows) {
      budget_.poll();
      if (row.probabilities.empty()) row = fallback;
      if (row.probabilities.empty())
        invalid(formatted("the table of {} lacks a row for some values of its parents", child.name), span);
      const double sum = std::accumulate(row.probabilities.begin(), row.probabilities.end(), 0.0);
      if (std::abs(sum - 1) > bif_row_tolerance * (1 + 1e-9))
        invalid(formatted("a row of {} sums to {:.10g}, not to 1", child.name, sum), row.span);
      if (std::abs(sum - 1) > 1e-15)
        for (double& probability : row.probabilities) probability /= sum;
    }
  }

  BifRow read_numbers(Span start, std::size_t count) {
    BifRow row;
    for (; in_.token() != ";"; budget_.poll()) row.probabilities.push_back(in_.number());
    row.span = {start.begin, in_.span().end};
    in_.expect(";");
    if (row.probabilities.size() != count)
      invalid(formatted("expected {} probabilities, but found {}", count, row.probabilities.size()), row.span,
              row.probabilities.size() > count ? "write fractions with a point" : "");
    return row;
  }

  void read_entry(BifVariable& child, BifRow& fallback) {
    const Span start = in_.span();
    const auto set_row = [&](std::size_t number, BifRow row) {
      if (!child.rows[number].probabilities.empty())
        invalid(formatted("the table of {} has this row twice", child.name), start);
      child.rows[number] = std::move(row);
    };
    if (in_.accept("property")) return in_.skip_property();
    if (in_.accept("default")) {
      fallback = read_numbers(start, child.values.size());
    } else if (in_.accept("table")) {
      // The child's value changes slowest.
      const BifRow all = read_numbers(start, child.values.size() * child.rows.size());
      for (std::size_t number = 0; number < child.rows.size(); ++number) {
        BifRow row{all.span};
        for (std::size_t at = number; at < all.probabilities.size(); at += child.rows.size())
          row.probabilities.push_back(all.probabilities[at]);
        set_row(number, std::move(row));
      }
    } else {
      in_.expect("(");
      std::size_t number = 0;
      for (const std::size_t parent : child.parents) {
        const Span span = in_.span();
        const std::string_view value = in_.name();
        const auto place = value_places_.find(std::pair(parent, value));
        if (place == value_places_.end())
          invalid(formatted("{} has no value {}", variables_[parent].name, value), span);
        number = number * variables_[parent].values.size() + place->second;
      }
      in_.expect(")");
      set_row(number, read_numbers(start, child.values.size()));
    }
  }

  void check_network() const {
    FlatLists<std::uint32_t, std::uint32_t> parents;
    for (const BifVariable& variable : variables_) {
      if (variable.rows.empty()) invalid(formatted("{} has no table", variable.name), variable.span);
      for (const std::size_t parent : variable.parents) parents.push(static_cast<std::uint32_t>(parent));
      parents.close();
    }
    const auto components = find_components(parents);
    for (const std::uint32_t id : parents.ids())
      if (components.members[components.of[id]].size() > 1 || std::ranges::count(parents[id], id) != 0)
        invalid(formatted("{} is its own ancestor, but a Bayesian network has no cycle", variables_[id].name),
                variables_[id].span);
  }

  BifLexer in_;
  Budget& budget_;
  std::vector<BifVariable> variables_;
  boost::unordered_flat_map<std::string_view, std::size_t> places_;
  boost::unordered_flat_map<std::pair<std::size_t, std::string_view>, std::size_t> value_places_;
  std::size_t entries_ = 0;
};

}  // namespace

std::vector<BifVariable> read_bif(const Sources& sources, Span text, Budget& budget) {
  return BifReader(sources.text(text), text.begin, budget).read();
}

}  // namespace propter::problog
