// Standard error: messages, and the progress line of a long run.
#pragma once

#include <string_view>

#include "propter/limits.hpp"

namespace propter::cli {

void print_to_stderr(std::string_view text);
/// Shows nothing in the first second, or unless standard error is a terminal.
void show_progress(const Progress& progress);
void erase_progress();

}  // namespace propter::cli
