// Gives neural choices their weights.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/ids.hpp"
#include "ground/question.hpp"
#include "propter/networks.hpp"

namespace propter::neural {

/// A list per call: the chance of each outcome or, for a fact, of it and of its absence. Each network runs once per
/// distinct input, in batches, and every output is checked. `spans` are indexed by choice, and may be empty.
[[nodiscard]] FlatLists<std::uint32_t, double> run_networks(std::span<const ground::NeuralCall> calls,
                                                            std::span<const Span> spans, const Networks& networks,
                                                            Budget& budget);

/// Puts those chances into the program.
void fill_weights(ground::Grounding& grounding, const Networks& networks, Budget& budget);

/// What a network can be run on where no question says: its table's rows or, if it has one input, each bound term.
[[nodiscard]] std::vector<CallTerms> known_calls(const Networks& networks, const std::string& network,
                                                 std::size_t input_count);

[[nodiscard]] Diagnostic unbound_network(const ground::NeuralCall& call);

/// Throws if `networks` has settings for a name that is not declared, since they would silently do nothing.
void require_declared(const Networks& networks, std::span<const std::string> declared);

}  // namespace propter::neural
