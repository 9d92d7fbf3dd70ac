#include "base/diagnostic.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter {
namespace {

/// The source line, cut to a window round the place, with a caret beneath.
std::string excerpt(const Place& place) {
  constexpr std::size_t window = 120;
  constexpr std::size_t lead = 60;
  const std::size_t before = std::max<std::size_t>(place.column, 1) - 1;
  const std::size_t skipped = before > window - 20 ? before - lead : 0;
  std::string_view rest = place.line_text;
  rest.remove_prefix(first_characters(rest, skipped).size());
  std::string shown(first_characters(rest, window));
  std::replace_if(shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string_view opening = skipped > 0 ? "..." : "";
  const std::string number = std::to_string(place.line);
  std::string text = formatted("  {} | {}{}{}\n", number, opening, shown, shown.size() < rest.size() ? "..." : "");
  if (place.column == 0) return text;
  const std::size_t length = std::clamp<std::size_t>(place.length, 1, window - (before - skipped));
  return text + formatted("  {} | {}^{}\n", std::string(number.size(), ' '),
                          std::string(opening.size() + before - skipped, ' '), std::string(length - 1, '~'));
}

std::string remark(std::string_view severity, std::string_view message, const std::optional<Place>& place) {
  if (!place) return formatted("{}: {}\n", severity, message);
  std::string text = place->file;
  if (place->line != 0) text += formatted(":{}", place->line);
  if (place->column != 0) text += formatted(":{}", place->column);
  text += formatted(": {}: {}\n", severity, message);
  return place->line_text.empty() ? text : text + excerpt(*place);
}

}  // namespace

Error::Error(Failure category, std::string error_kind, const std::string& message, std::optional<Place> where,
             std::string advice)
    : std::runtime_error(message),
      failure(category),
      kind(std::move(error_kind)),
      place(std::move(where)),
      help(std::move(advice)) {}

std::string Error::render() const {
  std::string text = remark("error", what(), place);
  for (const Note& note : notes) text += remark("note", note.message, note.place);
  return help.empty() ? text : text + remark("help", help, std::nullopt);
}

Error Diagnostic::locate(const Sources& sources) const {
  Error error(failure, kind, message, sources.place(span), help);
  for (const auto& [text, where] : notes) error.notes.push_back({text, sources.place(where)});
  return error;
}

}  // namespace propter
