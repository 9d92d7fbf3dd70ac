#include "problog/library/library.hpp"

#include "base/format.hpp"

namespace propter::problog {

std::span<const Library> libraries() {
  static constexpr Library embedded[] = {
#include "problog_libraries.inc"
  };
  return embedded;
}

const Library* find_library(std::string_view name) {
  for (const Library& library : libraries())
    if (library.name == name) return &library;
  return nullptr;
}

std::string_view library_exporting(std::string_view name, std::uint32_t arity) {
  for (const Library& library : libraries()) {
    const std::string_view exports = library.text.substr(0, library.text.find("])."));
    for (const char before : {' ', '['})
      if (exports.contains(formatted("{}{}/{}", before, name, arity))) return library.name;
  }
  return {};
}

}  // namespace propter::problog
