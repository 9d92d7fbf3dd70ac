#include "foc/models/print.hpp"

#include <algorithm>

#include "foc/models/writer.hpp"

namespace propter::foc {
namespace {

using ground::Truth;

/// The entries of one structure block, or of one JSON object.
class StructurePrinter {
 public:
  StructurePrinter(const View& view, Writer& out)
      : view_(view), expansion_(*view.expansion), theory_(expansion_.universe.theory()), out_(out) {
    if (out_.json()) out_ << "{";
    if (!out_.json()) out_ << "structure S:" << theory_.vocabulary << " {\n";
  }
  void close() { out_ << (out_.json() ? "}" : "}\n"); }

  template <class Body>
  void entry(std::string_view name, std::string_view sign, const Body& body) {
    out_ << (!out_.json() ? "    " : std::exchange(first_, false) ? "" : ", ");
    out_.name(name);
    out_ << (out_.json() ? ": " : sign);
    body();
    if (!out_.json()) out_ << ".\n";
  }

  void types(const Renaming* renaming) {
    for (const TypeId id : view_.types) {
      const Type& type = theory_.types[id];
      const Value created = renaming == nullptr ? 0 : renaming->count_created(id);
      if (!out_.json() && view_.everything && type.listed_in_vocabulary && created == 0) continue;
      entry(type.name, " := ", [&] {
        const Domain domain = created == 0 ? type.domain : Domain(0, type.domain.high() + created);
        const bool as_range = !out_.json() && type.sort == Sort::integer && domain.size() > 2 &&
                              domain == Domain(domain.low(), domain.high());
        out_.start_list();
        if (as_range) out_ << std::to_string(domain.low()) << ".." << std::to_string(domain.high());
        for (std::size_t i = 0; !as_range && i < domain.size(); ++i) {
          out_.next_item();
          out_.value(id, domain[i]);
        }
        out_.end_list();
      });
    }
  }

  /// The rows whose literals `wanted` accepts.
  template <class Wanted>
  void rows(const View::Shown& shown, const Renaming* renaming, const Wanted& wanted) {
    const Symbol& symbol = theory_.symbols[shown.symbol];
    const Relation& relation = expansion_.relation_of(shown.symbol);
    const std::vector<TypeId> types = row_types(symbol);
    if (std::ranges::none_of(types, [&](TypeId type) { return expansion_.universe.has_room(type); }))
      renaming = nullptr;
    std::vector<Value> renamed(renaming == nullptr ? 0 : types.size());
    out_.start_list();
    constexpr std::size_t lookahead = 16;
    for (std::size_t at = 0; at < shown.rows.size(); ++at) {
      if (at + lookahead < shown.rows.size()) {
        __builtin_prefetch(relation.cells(shown.rows[at + lookahead]));
        __builtin_prefetch(&relation.literals[shown.rows[at + lookahead]]);
      }
      const Row row = shown.rows[at];
      if (!wanted(relation.literals[row])) continue;
      for (std::size_t i = 0; i < renamed.size(); ++i) renamed[i] = (*renaming)(types[i], relation.cells(row)[i]);
      out_.next_item();
      out_.row(types, renaming == nullptr ? relation.tuple(row) : renamed, symbol.arguments.size());
    }
    out_.end_list();
  }

  /// A symbol in full.
  template <class Holds>
  void symbol(const View::Shown& shown, const Renaming* renaming, const Holds& is_true) {
    const Symbol& symbol = theory_.symbols[shown.symbol];
    const Relation& relation = expansion_.relation_of(shown.symbol);
    entry(symbol.name, " := ", [&] {
      if (!symbol.arguments.empty()) return rows(shown, renaming, is_true);
      const auto row = std::ranges::find_if(shown.rows, [&](Row one) { return is_true(relation.literals[one]); });
      out_.value(symbol.result, symbol.is_predicate() ? (row != shown.rows.end() ? 1 : 0) : relation.cells(*row)[0]);
    });
  }

 private:
  const View& view_;
  const Expansion& expansion_;
  const Theory& theory_;
  Writer& out_;
  bool first_ = true;
};

class ConsequencePrinter {
 public:
  ConsequencePrinter(const View& view, const IdVector<ground::AtomId, Truth>& truth, Writer& out)
      : view_(view), theory_(view.expansion->universe.theory()), truth_(truth), out_(out) {}

  void as_json() {
    out_ << "{\"certain\": ";
    StructurePrinter certain(view_, out_);
    certain.types(nullptr);
    for (const View::Shown& shown : view_.symbols)
      if (!theory_.symbols[shown.symbol].arguments.empty() || is_decided(shown))
        certain.symbol(shown, nullptr, is(Truth::yes));
    certain.close();
    out_ << ", \"possible\": ";
    StructurePrinter possible(view_, out_);
    for (const View::Shown& shown : view_.symbols)
      if (!is_decided(shown))
        possible.entry(theory_.symbols[shown.symbol].name, "",
                       [&] { possible.rows(shown, nullptr, is(Truth::undefined)); });
    possible.close();
    out_ << "}";
  }

  void as_text() {
    StructurePrinter structure(view_, out_);
    structure.types(nullptr);
    for (const View::Shown& shown : view_.symbols) {
      const Symbol& symbol = theory_.symbols[shown.symbol];
      if (is_decided(shown)) {
        structure.symbol(shown, nullptr, is(Truth::yes));
        continue;
      }
      if (!symbol.arguments.empty())
        structure.entry(symbol.name, " :> ", [&] {
          symbol.is_predicate() ? decided_atoms(shown) : structure.rows(shown, nullptr, is(Truth::yes));
        });
      out_ << "    // " << symbol.name << " is undecided";
      if (!symbol.arguments.empty() || !symbol.is_predicate()) {
        out_ << " on ";
        structure.rows(shown, nullptr, is(Truth::undefined));
      }
      out_ << "\n";
    }
    structure.close();
  }

 private:
  [[nodiscard]] Truth value(ground::Literal literal) const {
    const Truth of_atom = truth_[literal.atom()];
    return literal.positive() || of_atom == Truth::undefined ? of_atom : of_atom == Truth::yes ? Truth::no : Truth::yes;
  }
  [[nodiscard]] std::function<bool(ground::Literal)> is(Truth wanted) const {
    return [this, wanted](ground::Literal literal) { return value(literal) == wanted; };
  }
  [[nodiscard]] bool is_decided(const View::Shown& shown) const {
    return std::ranges::none_of(view_.expansion->relation_of(shown.symbol).literals, is(Truth::undefined));
  }

  /// Where the tuples are many, those that nothing could ever make true are left out.
  void decided_atoms(const View::Shown& shown) {
    constexpr double most_tuples = 100'000;
    const Relation& relation = view_.expansion->relation_of(shown.symbol);
    const std::vector<TypeId>& types = theory_.symbols[shown.symbol].arguments;
    const auto write = [&](std::span<const Value> tuple, Truth truth) {
      if (truth == Truth::undefined) return;
      out_.next_item();
      out_.row(types, tuple, types.size());
      out_ << (truth == Truth::yes ? " -> true" : " -> false");
    };
    out_.start_list();
    if (count_tuples(relation.columns()) > most_tuples) {
      for (const Row row : shown.rows) write(relation.tuple(row), value(relation.literals[row]));
    } else {
      auto next = shown.rows.begin();
      for_each_tuple(relation.columns(), [&](std::span<const Value> tuple) {
        const bool listed = next != shown.rows.end() && std::ranges::equal(relation.tuple(*next), tuple);
        write(tuple, listed ? value(relation.literals[*next++]) : Truth::no);
        return true;
      });
    }
    out_.end_list();
  }

  const View& view_;
  const Theory& theory_;
  const IdVector<ground::AtomId, Truth>& truth_;
  Writer& out_;
};

}  // namespace

void print_model(const View& view, const Assignment& assignment, Notation notation, const Sink& sink) {
  Writer out(view.expansion->universe, notation, sink);
  const Renaming renaming(*view.expansion, assignment);
  StructurePrinter structure(view, out);
  structure.types(&renaming);
  for (const View::Shown& shown : view.symbols)
    structure.symbol(shown, &renaming, [&](ground::Literal literal) { return holds(assignment, literal); });
  structure.close();
  out.flush();
}

void print_consequences(const View& view, const IdVector<ground::AtomId, Truth>& truth, Notation notation,
                        const Sink& sink) {
  Writer out(view.expansion->universe, notation, sink);
  ConsequencePrinter printer(view, truth, out);
  out.json() ? printer.as_json() : printer.as_text();
  out.flush();
}

}  // namespace propter::foc
