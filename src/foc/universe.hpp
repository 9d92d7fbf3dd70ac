// The elements that one grounding ranges over: those that are listed, and room for those that may be created.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foc/theory.hpp"

namespace propter::foc {

class Universe {
 public:
  /// `room` says how many fresh elements each type has, after its listed ones.
  Universe(std::shared_ptr<const Theory> theory, const IdVector<TypeId, std::size_t>& room);

  [[nodiscard]] const Theory& theory() const { return *theory_; }
  [[nodiscard]] const Domain& domain(TypeId type) const { return domains_[type]; }
  [[nodiscard]] std::vector<const Domain*> domains(std::span<const TypeId> signature) const;
  [[nodiscard]] bool has_room(TypeId type) const { return domains_[type].high() != theory_->types[type].domain.high(); }
  [[nodiscard]] bool is_fresh(TypeId type, Value value) const { return value > theory_->types[type].domain.high(); }

  /// As in a structure. Fresh elements are `Permit_1`, `Permit_2` and so on.
  [[nodiscard]] std::string spell(TypeId type, Value value) const;
  /// `holds(ann,card1)` or, given one value more than it has arguments, `age(ann)=31`.
  [[nodiscard]] std::string spell(SymbolId symbol, std::span<const Value> row) const;

  Reals reals;  ///< the theory's, and those that grounding computes

 private:
  std::shared_ptr<const Theory> theory_;
  IdVector<TypeId, Domain> domains_;
  IdVector<TypeId, Value> numbers_taken_;  // by listed elements that look fresh
};

/// The types that some `New` creates.
[[nodiscard]] IdVector<TypeId, bool> created_types(const Theory& theory);

}  // namespace propter::foc
