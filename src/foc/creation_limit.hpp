// Questions about a grounding whose creation was cut off at a limit.
#pragma once

#include <memory>
#include <optional>

#include "foc/expansion.hpp"

namespace propter::foc {

/// A program that has no model only if the reading's limits never matter, whatever is chosen or forced. Nothing if a
/// cycle through negation stands in the way of the argument.
///
/// Take the first `New` beyond the limits to fire while a fixpoint is built. Until then no element beyond them existed,
/// so the same choices make that `New` relevant in the truncated theory, if its constraints are set aside.
[[nodiscard]] std::optional<ground::Program> cut_off_search(const std::shared_ptr<const Theory>& theory,
                                                            Reading reading, Budget& budget);

/// How many fresh elements may exist.
[[nodiscard]] std::size_t count_fresh(const Expansion& expansion);
/// Adds the constraint that at most `most` of them do.
void bound_creation(const Expansion& expansion, std::size_t most, ground::Program& program);

/// Raises the limits of an open reading for another round, as far as `most` elements need.
void deepen(Reading& reading, const Expansion& last, std::size_t most);
/// Whether to stop raising the limits, if the user has set none.
[[nodiscard]] bool is_past_default_limits(const Expansion& last);

}  // namespace propter::foc
