// The texts that a program was read from, and places in them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "propter/error.hpp"

namespace propter {

/// Byte offsets into all the sources laid end to end. The default span is nowhere.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  [[nodiscard]] bool known() const { return begin != 0; }
  bool operator==(const Span&) const = default;
};

inline constexpr std::size_t max_source_bytes = std::size_t{1} << 30;

/// Copies share their texts, so a question can add its own to a program's sources cheaply.
class Sources {
 public:
  /// Takes UTF-8 and drops a byte order mark; throws `Error` for anything else. Returns the span of the whole text.
  Span add(std::string name, std::string text);
  /// The same for a file; "-" is standard input.
  Span add_file(const std::string& path, Budget& budget);

  /// Stays valid as long as any copy of the sources lives. A whole text is followed by a NUL byte.
  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] const std::string& name(Span span) const;
  [[nodiscard]] std::optional<Place> place(Span span) const;

 private:
  struct Source;
  [[nodiscard]] const Source& holding(Span span) const;
  std::vector<std::shared_ptr<const Source>> sources_;
};

}  // namespace propter
