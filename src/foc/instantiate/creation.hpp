// Which elements each instance of a `New` may create.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "foc/expansion.hpp"

namespace propter::foc {

/// On a fixed domain, an instance may create any element that is not initial for certain. Where elements are
/// interchangeable and one model is enough, it is pinned to one of those. On an open domain, it has one of its own.
class Creation {
 public:
  Creation(Expansion& expansion, const IdVector<TypeId, bool>& unpinned);

  /// The same for each call with the same arguments.
  void candidates(ChooserId chooser, std::span<const Value> context, std::vector<Value>& elements);
  /// How many instances found no spare element. If any did, grounding must start again: with more room, or unpinned.
  [[nodiscard]] std::size_t shortage(TypeId type) const { return pools_[type].shortage; }
  /// Whether the element exists from the start, whatever is chosen.
  [[nodiscard]] bool is_initial(TypeId type, Value element) const;

 private:
  struct Pool {
    std::vector<bool> named;
    std::vector<Value> shared;  // any instance may create these
    std::vector<Value> spare;   // handed out one per instance, from the back
    bool hands_out = false;
    std::size_t shortage = 0;
    std::vector<std::vector<std::uint32_t>> lineage;  // of each fresh element: the created ones that it needs
  };
  struct Instances {
    Relation contexts;
    std::vector<std::optional<Value>> elements;
  };

  void divide_listed_elements(const IdVector<TypeId, bool>& unpinned);
  [[nodiscard]] IdVector<TypeId, bool> pinnable_types(const IdVector<TypeId, bool>& unpinned) const;
  std::optional<Value> hand_out(const Chooser& chooser, std::span<const Value> context);
  [[nodiscard]] TypeId type_of(Slot slot) const;

  Expansion& expansion_;
  const Theory& theory_;
  IdVector<TypeId, Pool> pools_;
  IdVector<ChooserId, Instances> instances_;
  std::uint32_t fresh_count_ = 0;
  std::size_t descendants_ = 0;
};

}  // namespace propter::foc
