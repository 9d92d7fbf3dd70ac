// The names of the atoms and choices of a probabilistic grounding.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "foc/expansion.hpp"
#include "ground/question.hpp"

namespace propter::foc {

[[nodiscard]] std::shared_ptr<const ground::Names> make_names(std::shared_ptr<const Expansion> expansion,
                                                              Sources sources);

[[nodiscard]] std::vector<ground::NeuralCall> list_neural_calls(const Expansion& expansion);

/// `x=ann,y=3`: the context of a pick and, if asked, what it picks.
[[nodiscard]] std::string spell_bindings(const Expansion& expansion, ChooserId chooser, Row pick, bool with_picked);

}  // namespace propter::foc
