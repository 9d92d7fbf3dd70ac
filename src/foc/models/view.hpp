// Reads structures off the models of an expansion's program.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foc/expansion.hpp"

namespace propter::foc {

/// A truth value per atom of the program.
using Assignment = IdVector<ground::AtomId, std::uint8_t>;

[[nodiscard]] inline bool holds(const Assignment& assignment, ground::Literal literal) {
  return (assignment[literal.atom()] != 0) == literal.positive();
}

/// The types and symbols that are shown, with their rows in order. It is the same for all models.
struct View {
  struct Shown {
    SymbolId symbol;
    std::vector<Row> rows;
  };

  /// With no names, everything is shown.
  View(std::shared_ptr<const Expansion> source, std::span<const std::string> names);

  /// The atoms that tell apart the models that look different.
  [[nodiscard]] std::vector<ground::AtomId> atoms() const;

  std::shared_ptr<const Expansion> expansion;
  std::vector<TypeId> types;
  std::vector<Shown> symbols;
  bool everything;
};

/// Throws for a name that is neither a type nor a symbol.
void check_shown_names(const Theory& theory, std::span<const std::string> names);

/// Numbers the fresh elements that exist in one model without gaps.
class Renaming {
 public:
  Renaming(const Expansion& expansion, const Assignment& assignment);

  [[nodiscard]] Value operator()(TypeId type, Value value) const {
    const Fresh& fresh = of_type_[type];
    return fresh.renamed.empty() || value < fresh.first ? value : fresh.renamed[value - fresh.first];
  }
  [[nodiscard]] Value count_created(TypeId type) const { return of_type_[type].count; }
  [[nodiscard]] std::string spell(Site site) const;

 private:
  struct Fresh {
    Value first = 0;
    Value count = 0;
    std::vector<Value> renamed;
  };
  const Expansion& expansion_;
  IdVector<TypeId, Fresh> of_type_;
};

/// The types of a row: the arguments' and, for a function, the value's.
[[nodiscard]] std::vector<TypeId> row_types(const Symbol& symbol);

}  // namespace propter::foc
