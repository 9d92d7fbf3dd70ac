#include "structure_output.hpp"

namespace propter::cli {

void write_structure(Console& console, const Structure& structure) {
  constexpr std::size_t long_piece = 1U << 14U;
  structure.write(console.json() ? Structure::Notation::json : Structure::Notation::text, [&](std::string_view piece) {
    // The time limit and Ctrl-C also hold while a huge structure is printed.
    if (piece.size() >= long_piece) console.limits().on_progress({.stage = "printing"});
    console.out << piece;
  });
}

void write_place(Output& out, const std::optional<Place>& place) {
  if (place) out << place->file << ':' << place->line << ": ";
}

void write_place(Json& json, const std::optional<Place>& place) {
  if (!place) return;
  json.field("file", place->file);
  json.field("line", place->line);
  json.field("column", place->column);
}

void declare_show(Console& console, std::vector<std::string>& names) {
  console.options.list("--show", "NAME,...", names, "Keep only these symbols and types");
}

}  // namespace propter::cli
