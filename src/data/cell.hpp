// What the text of one cell means, as people and spreadsheets write it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace propter::data {

/// How a file writes fractions. It decides whether 1,234 and 1.234 are near one or above a thousand.
enum class DecimalMark : std::uint8_t {
  point,
  comma,
  presumably_point,  ///< no cell shows it: 1.234 is read as usual, and 1,234 is ambiguous
  unknown,           ///< both are ambiguous
};

/// Without the spaces round it, no-break and zero-width ones included.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Equal for names that differ only in case, accents' encoding, spaces and underscores.
[[nodiscard]] std::string folded(std::string_view name);

/// A finite number. Takes either decimal mark, grouped thousands, a percent sign and a typographic minus.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, DecimalMark mark);
/// The shortest digits that read back to the same double; nothing for NaN.
void append_number(std::string& text, double value);
/// true, yes, t, y and 1, or their opposites, in any case.
[[nodiscard]] std::optional<bool> parse_truth(std::string_view text);
/// Empty, or a word such as NA that stands for a missing value.
[[nodiscard]] bool is_missing(std::string_view text);

}  // namespace propter::data
