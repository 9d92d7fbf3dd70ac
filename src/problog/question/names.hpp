// Spells the labels of a ground program. An atom's label is its term; a choice's is its place in `choices`.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "problog/engine/derivations.hpp"

namespace propter::problog {

class TermNames final : public ground::Names {
 public:
  TermNames(std::shared_ptr<const Store> store, std::shared_ptr<const Database> database, Sources sources,
            std::vector<ChoiceInstance> choices)
      : store_(std::move(store)),
        database_(std::move(database)),
        sources_(std::move(sources)),
        choices_(std::move(choices)) {}

  [[nodiscard]] std::string atom(ground::Label label) const override;
  [[nodiscard]] std::string predicate(ground::Label label) const override;
  [[nodiscard]] std::string outcome(ground::Label choice, std::uint32_t index) const override;
  [[nodiscard]] std::string instance(ground::Label choice) const override;

 private:
  std::shared_ptr<const Store> store_;
  std::shared_ptr<const Database> database_;
  Sources sources_;
  std::vector<ChoiceInstance> choices_;
};

}  // namespace propter::problog
