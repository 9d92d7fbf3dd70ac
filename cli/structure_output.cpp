#include "structure_output.hpp"

namespace propter::cli {

void write_structure(Output& out, const Structure& structure) {
  structure.write(Structure::Notation::text, [&](std::string_view piece) { out << piece; });
}

void write_structure(Json& json, const Structure& structure) {
  Output& out = json.raw_value();
  structure.write(Structure::Notation::json, [&](std::string_view piece) { out << piece; });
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
