// How the commands about FO(C) models print structures and places.
#pragma once

#include <optional>

#include "command.hpp"
#include "propter/structures.hpp"

namespace propter::cli {

/// In the notation that `--json` picks. Within a `Json`, call `raw_value` first.
void write_structure(Console& console, const Structure& structure);

/// `file:line: `, or nothing.
void write_place(Output& out, const std::optional<Place>& place);
/// The fields `file`, `line` and `column`, or nothing.
void write_place(Json& json, const std::optional<Place>& place);

void declare_show(Console& console, std::vector<std::string>& names);

}  // namespace propter::cli
