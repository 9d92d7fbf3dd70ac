// The list of commands. Each is defined in a file of commands/.
#include <array>

#include "command.hpp"

namespace propter::cli {

extern const Command prob_command;
extern const Command compile_command;
extern const Command materialize_command;

std::span<const Command* const> commands() {
  // clang-format off
  static constexpr std::array all{
      &prob_command,
      &compile_command,
      &materialize_command,
  };
  // clang-format on
  return all;
}

}  // namespace propter::cli
