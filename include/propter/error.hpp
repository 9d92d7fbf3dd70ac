// What Propter throws when it cannot answer.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace propter {

/// The values are the command's exit statuses.
enum class Failure { input = 1, usage = 2, limit = 3 };

/// A stretch of one source line. Lines and columns start at 1, and count characters.
struct Place {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;  ///< 0 if the whole line is meant
  std::size_t length = 0;
  std::string line_text;
};

struct Note {
  std::string message;
  std::optional<Place> place;
};

/// `what()` is the message alone; `render()` adds the source lines, the notes and the help.
class Error : public std::runtime_error {
 public:
  Error(Failure category, std::string error_kind, const std::string& message, std::optional<Place> where = {},
        std::string advice = {});

  [[nodiscard]] std::string render() const;

  Failure failure;
  std::string kind;  ///< ProbLog's name for the error, where it has one
  std::optional<Place> place;
  std::vector<Note> notes;
  std::string help;
};

}  // namespace propter
