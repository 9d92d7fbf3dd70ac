#include "foc/read/listings.hpp"

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "foc/read.hpp"
#include "foc/read/values.hpp"

namespace propter::foc {
namespace {

class ListingReader {
 public:
  ListingReader(TypeId id, const Interpretation& listing, Lexicon& lexicon, Budget& budget)
      : id_(id),
        type_(lexicon.theory().types[id]),
        span_(listing.name.span),
        lexer_(listing.body),
        lexicon_(lexicon),
        theory_(lexicon.theory()),
        budget_(budget) {}

  void read() {
    const bool constructed = lexer_.accept("constructed") && lexer_.accept("from");
    lexer_.expect(Tok::open_brace, "`{`");
    Lexer first = lexer_;
    first.accept(Tok::open_paren);
    if (type_.numeric() || first.at(Tok::integer) || first.at(Tok::decimal) || first.at(Tok::minus)) {
      if (!type_.elements.empty()) differs();
      return read_numbers();
    }
    const std::size_t before = type_.elements.size();
    for_each_item([&] { constructed ? read_constructor() : read_element(); });
    if (!type_.listing.known()) return;
    // What is listed again may only add elements that were created.
    const auto created = [&](const std::string& name) { return name.starts_with(type_.name + "_"); };
    if (Domain(seen_).size() != type_.elements.size() ||
        !std::all_of(type_.elements.begin() + static_cast<std::ptrdiff_t>(before), type_.elements.end(), created))
      differs();
  }

 private:
  template <class Read>
  void for_each_item(Read read_item) {
    while (!lexer_.accept(Tok::close_brace)) {
      budget_.poll();
      const bool bracketed = lexer_.accept(Tok::open_paren);
      read_item();
      if (bracketed) lexer_.expect(Tok::close_paren, "`)`");
      if (!lexer_.accept(Tok::comma) && !lexer_.at(Tok::close_brace) && !lexer_.peek().starts_line)
        lexer_.fail("`,` or `}`", "a name with spaces or signs in it needs quotes: 'New York'");
    }
  }

  [[noreturn]] void differs() const {
    Diagnostic error("TypeError", formatted("{} is listed twice, with different elements", type_.name), span_);
    error.notes.emplace_back("it is first listed here", type_.listing);
    throw Diagnostic(error);
  }

  void check_size(double size, std::size_t limit = max_listed_elements) const {
    if (size > static_cast<double>(limit))
      throw Diagnostic("InputTooLarge", formatted("{} has over {} elements", type_.name, limit), span_);
  }

  void read_numbers() {
    std::vector<std::pair<Value, Value>> ranges;
    std::vector<Value> values;
    for_each_item([&] {
      const Span start = lexer_.peek().span;
      if (lexer_.at_name()) lexer_.fail("a number", "a type holds numbers or names, not both");
      const Element low = read_number(lexer_, theory_.reals);
      const bool is_range = lexer_.accept(Tok::dots);
      const Element high = is_range ? read_number(lexer_, theory_.reals) : low;
      if (low.type == int_type && high.type == int_type) return void(ranges.emplace_back(low.value, high.value));
      if (is_range) refuse("a range of reals", lexer_.since(start), "list the values one by one");
      values.push_back(low.value);
    });
    const Sort sort = values.empty() && type_.sort != Sort::real ? Sort::integer : Sort::real;
    double size = 0;
    for (const auto& [low, high] : ranges)
      size += std::max(0.0, static_cast<double>(high) - static_cast<double>(low) + 1);
    Domain domain;
    if (sort == Sort::integer && ranges.size() == 1 && size > 0) {
      check_size(size, std::size_t{1} << 62U);
      domain = Domain(ranges[0].first, ranges[0].second);
    } else {
      check_size(size);
      for (const auto& [low, high] : ranges)
        for (Value offset = 0; low <= high && offset <= high - low; ++offset) {
          budget_.poll();
          values.push_back(sort == Sort::real ? theory_.reals.from_integer(low + offset) : low + offset);
        }
      domain = Domain(std::move(values));
    }
    if (type_.listing.known() && (sort != type_.sort || domain != type_.domain)) differs();
    type_.sort = sort;
    type_.domain = std::move(domain);
  }

  void read_element() {
    if (lexer_.at(Tok::hash)) refuse("a Date", lexer_.peek().span);
    if (!lexer_.at_name()) lexer_.fail("a name", "a type holds numbers or names, not both");
    Lexer ahead = lexer_;
    const Span start = ahead.take().span;
    if (ahead.at(Tok::open_paren) && !ahead.peek().starts_line && !type_.listing.known()) return read_constructor();
    std::string spelling = read_element_spelling(lexer_);
    seen_.push_back(lexicon_.add_element(id_, std::move(spelling), lexer_.since(start)));
  }

  Table& table_of(Symbol symbol) {
    const SymbolId id = lexicon_.add_symbol(std::move(symbol));
    std::optional<Table>& table = theory_.symbols[id].given;
    return table ? *table : table.emplace(Table{.full = true, .span = span_});
  }

  void read_constructor() {
    const Token name = lexer_.expect_name("a constructor");
    std::vector<TypeId> arguments;
    std::vector<std::optional<Token>> accessors;
    if (lexer_.accept(Tok::open_paren)) {
      do {
        Token word = lexer_.expect_name("a type");
        accessors.push_back(lexer_.accept(Tok::colon) ? std::optional(word) : std::nullopt);
        if (accessors.back()) word = lexer_.expect_name("a type");
        arguments.push_back(lexicon_.type(word));
        if (arguments.back() >= id_) refuse("a constructor over its own type, or over a later one,", word.span);
        if (!theory_.types[arguments.back()].domain.finite())
          refuse(formatted("a constructor over {}", word.text), word.span);
      } while (lexer_.accept(Tok::comma) && !lexer_.at(Tok::close_paren));
      lexer_.expect(Tok::close_paren, "`,` or `)`");
    }
    construct(name, arguments, accessors);
  }

  void construct(const Token& name, const std::vector<TypeId>& arguments,
                 const std::vector<std::optional<Token>>& accessors) {
    const auto domains = theory_.domains(arguments);
    check_size(count_tuples(domains));
    const std::size_t width = arguments.size() + 1;
    std::vector<Value> rows;
    for_each_tuple(domains, [&](std::span<const Value> tuple) {
      budget_.poll();
      std::string spelling = spelt(name.text);
      for (std::size_t i = 0; i < tuple.size(); ++i)
        spelling += (i == 0 ? "(" : ",") + theory_.spell(arguments[i], tuple[i]);
      seen_.push_back(lexicon_.add_element(id_, spelling + (tuple.empty() ? "" : ")"), name.span));
      rows.append_range(tuple);
      rows.push_back(seen_.back());
      return true;
    });
    if (type_.listing.known()) return;
    Table& tester = table_of({spelt(formatted("is_{}", name.text)), {id_}, bool_type, name.span, Origin::tester});
    tester.otherwise = 0;
    for (std::size_t at = 0; at < rows.size(); at += width)
      tester.cells.insert(tester.cells.end(), {rows[at + width - 1], 1});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const std::optional<Token>& accessor = accessors[i];
      if (!accessor) continue;
      Table& parts = table_of({spelt(accessor->text), {id_}, arguments[i], accessor->span, Origin::accessor});
      for (std::size_t at = 0; at < rows.size(); at += width)
        parts.cells.insert(parts.cells.end(), {rows[at + width - 1], rows[at + i]});
    }
    if (!arguments.empty())
      table_of({spelt(name.text), arguments, id_, name.span, Origin::constructor}).cells = std::move(rows);
  }

  TypeId id_;
  Type& type_;
  Span span_;
  Lexer lexer_;
  Lexicon& lexicon_;
  Theory& theory_;
  Budget& budget_;
  std::vector<Value> seen_;
};

}  // namespace

void read_listing(TypeId type, const Interpretation& listing, Lexicon& lexicon, Budget& budget) {
  if (type <= real_type)
    throw Diagnostic("TypeError", formatted("{} is a built-in type", listing.name.text), listing.name.span);
  if (!listing.full) refuse("a partly listed type", listing.name.span, "list it in full, with :=");
  ListingReader(type, listing, lexicon, budget).read();
  Type& listed = lexicon.theory().types[type];
  if (listed.listing.known()) return;
  listed.listing = listing.name.span;
  listed.listed_in_vocabulary = listing.in_vocabulary;
}

}  // namespace propter::foc
