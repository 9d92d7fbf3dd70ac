// A theory and its partial structure as a ground program, whose models are the structure's expansions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "foc/lower/rulebook.hpp"
#include "foc/reading.hpp"
#include "foc/relation.hpp"
#include "foc/universe.hpp"
#include "ground/program.hpp"

namespace propter::foc {

/// A row of a relation. The labels of the program's atoms index a list of these.
struct Site {
  RelationId relation;
  Row row;
};

/// Something that a model must satisfy, but that is no constraint of the program: search is to assume it.
struct Premise {
  ground::Literal literal;
  PremiseKind kind;
  Span span;
  std::string fact;  ///< `edge(a,b)`, `~edge(a,c)` or `age(ann)=31`
};

/// Why there is no model, where grounding alone shows it.
struct Conflict {
  std::string reason;
  Span span;
};

/// A weighted `Select` whose qualified elements vary between worlds. The winners' atoms have no rules yet.
struct Race {
  struct Entrant {
    Row pick;
    Value weight;  ///< a real
    ground::Literal qualifies;
    ground::AtomId wins;
  };
  ChooserId chooser;
  std::vector<Entrant> entrants;
};

/// The labels of the program's choices index a list of these.
struct Draw {
  ChooserId chooser;
  std::vector<Row> picks;  ///< one per outcome, but for the rest
  std::string remark;      ///< of a draw that is a step in a race
};

struct Expansion {
  Expansion(std::shared_ptr<const Theory> theory, const IdVector<TypeId, std::size_t>& room, Reading how,
            Budget& budget);
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;

  [[nodiscard]] Relation& relation_of(SymbolId symbol) { return relations[book.of_symbol[symbol]]; }
  [[nodiscard]] const Relation& relation_of(SymbolId symbol) const { return relations[book.of_symbol[symbol]]; }
  [[nodiscard]] std::string spell(Site site) const;

  Universe universe;
  Reading reading;
  Rulebook book;
  /// A row that names a fresh element holds only if that exists.
  IdVector<RelationId, Relation> relations;
  ground::Program program;

  std::optional<Conflict> conflict;
  std::vector<Premise> premises;
  std::vector<ground::Literal> formulas;  ///< of `reading.formulas`
  /// The objective is (offset + the weights that hold) / scale.
  struct {
    std::vector<ground::Addend> addends;
    Value offset = 0;
    Value scale = 1;
  } objective;

  /// On an open domain: that each fresh element exists.
  IdVector<TypeId, std::vector<ground::Literal>> created;
  /// The instances of `New` that got no element because of the reading's limits: that each is relevant.
  std::vector<ground::Literal> cut_off;
  Span cut_off_at;

  IdVector<ground::Label, Site> sites;  ///< kept for a probabilistic reading, and with `keep_all`
  IdVector<ground::Label, Draw> draws;
  std::vector<Race> races;
};

/// The most elements that a grounding creates of one type.
inline constexpr std::size_t max_fresh_elements = std::size_t{1} << 17U;

[[nodiscard]] std::unique_ptr<Expansion> expand(const std::shared_ptr<const Theory>& theory, const Reading& reading,
                                                Budget& budget);

}  // namespace propter::foc
