// The list of commands. Each is defined in a file of commands/.
#include <array>

#include "command.hpp"

namespace propter::cli {

extern const Command prob_command;
extern const Command sensitivity_command;
extern const Command compile_command;
extern const Command materialize_command;
extern const Command why_command;
extern const Command mpe_command;
extern const Command map_command;
extern const Command sample_command;
extern const Command lfi_command;
extern const Command dt_command;
extern const Command ground_command;
extern const Command explain_command;
extern const Command estimate_command;
extern const Command calibration_command;
extern const Command check_command;
extern const Command expand_command;
extern const Command propagate_command;
extern const Command query_command;
extern const Command transform_command;

std::span<const Command* const> commands() {
  // clang-format off
  static constexpr std::array all{
      &prob_command,
      &sensitivity_command,
      &compile_command,
      &materialize_command,
      &why_command,
      &mpe_command,
      &map_command,
      &sample_command,
      &lfi_command,
      &dt_command,
      &ground_command,
      &explain_command,
      &estimate_command,
      &calibration_command,
      &check_command,
      &expand_command,
      &propagate_command,
      &query_command,
      &transform_command,
  };
  // clang-format on
  return all;
}

}  // namespace propter::cli
