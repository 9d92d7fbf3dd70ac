// The answers of `prob`, exact or estimated.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "propter/sample.hpp"

namespace propter::cli {

/// `file` is empty unless several files are answered one by one.
void write_answers_json(Output& out, const std::vector<Answer>& answers, const std::string& file);
void write_answers_text(Output& out, const std::vector<Answer>& answers, bool as_prolog);
/// If an estimate rests on fewer samples than were asked for.
void warn_of_shortfall(Console& console, const std::vector<Answer>& answers, const Sampling& sampling);

}  // namespace propter::cli
