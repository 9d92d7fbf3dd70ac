// The `propter` command as a function, for the executable and for the Python package.
#pragma once

#include <string>
#include <vector>

namespace propter::cli {

/// `arguments` leaves out the program's name. Returns the exit status; Ctrl-C ends the process.
int run(std::vector<std::string> arguments);

}  // namespace propter::cli
