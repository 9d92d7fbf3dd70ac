// Options about a Bayesian network, in the network's own names.
#pragma once

#include <optional>
#include <string_view>

#include "problog/question/option_text.hpp"

namespace propter::problog {

/// Reads `Smoker`, `Smoker=yes` and `smoker(yes)`, in any case. Nothing if the text is about something else.
[[nodiscard]] std::optional<OptionText> read_network_option(Store& store, const Program& program, std::string_view text,
                                                            Span span);

}  // namespace propter::problog
