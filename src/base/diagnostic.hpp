// Errors in the input, as the stages throw them: with spans, which only the sources can turn into places.
#pragma once

#include <exception>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "propter/error.hpp"

namespace propter {

struct Diagnostic : std::exception {
  Diagnostic(std::string error_kind, std::string text, Span where = {}, std::string advice = {})
      : kind(std::move(error_kind)), message(std::move(text)), span(where), help(std::move(advice)) {}

  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }
  [[nodiscard]] Error locate(const Sources& sources) const;

  Failure failure = Failure::input;
  std::string kind;
  std::string message;
  Span span;
  std::string help;
  std::vector<std::pair<std::string, Span>> notes;
};

/// Runs `work` at the edge of the public API, where every failure becomes an `Error`.
template <class Work>
decltype(auto) with_places(const Sources& sources, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Diagnostic& diagnostic) {
    throw diagnostic.locate(sources);
  } catch (const std::bad_alloc&) {
    throw Error(Failure::limit, "MemoryLimit", "out of memory");
  }
}

}  // namespace propter
