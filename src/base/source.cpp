#include "base/source.hpp"

#include <algorithm>
#include <mutex>

#include "base/check.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter {

struct Sources::Source {
  std::string name;
  std::string text;
  std::uint32_t begin = 0;
  mutable std::once_flag indexed;
  mutable std::vector<std::uint32_t> line_starts;  // built by the first call of `place`

  [[nodiscard]] Place place(std::size_t offset, std::size_t bytes) const {
    std::call_once(indexed, [&] {
      line_starts.push_back(0);
      for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
        line_starts.push_back(static_cast<std::uint32_t>(at + 1));
    });
    const auto next = std::upper_bound(line_starts.begin(), line_starts.end(), offset);
    const std::size_t start = *(next - 1);
    std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::size_t before = std::min(offset - start, line.size());
    return {name, static_cast<std::size_t>(next - line_starts.begin()), count_characters(line.substr(0, before)) + 1,
            count_characters(line.substr(before, bytes)), std::string(line)};
  }
};

Span Sources::add(std::string name, std::string text) {
  auto source = std::make_shared<Source>();
  source->name = std::move(name);
  source->text = std::move(text);
  if (source->text.starts_with(byte_order_mark)) source->text.erase(0, byte_order_mark.size());
  if (const std::size_t bad = find_invalid_utf8(source->text); bad != std::string_view::npos) {
    Place place = source->place(bad, 0);
    place.line_text.clear();
    throw Error(Failure::input, "EncodingError", "this is not UTF-8 text", place, "save the file as UTF-8");
  }
  source->text = composed(std::move(source->text));
  // The gap of one byte gives the end of each text a place of its own.
  const std::size_t begin = sources_.empty() ? 1 : sources_.back()->begin + sources_.back()->text.size() + 1;
  const std::size_t end = begin + source->text.size();
  if (end > max_source_bytes)
    throw Error(Failure::input, "InputTooLarge", formatted("{} takes the program past 1 GiB of text", source->name));
  source->begin = static_cast<std::uint32_t>(begin);
  sources_.push_back(std::move(source));
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

Span Sources::add_file(const std::string& path, Budget& budget) {
  return add(path == "-" ? "<stdin>" : path, read_file(path, max_source_bytes, &budget));
}

const Sources::Source& Sources::holding(Span span) const {
  const auto next = std::upper_bound(sources_.begin(), sources_.end(), span.begin,
                                     [](std::uint32_t offset, const auto& source) { return offset < source->begin; });
  PROPTER_CHECK(next != sources_.begin());
  return **(next - 1);
}

std::string_view Sources::text(Span span) const {
  const Source& source = holding(span);
  return std::string_view(source.text).substr(span.begin - source.begin, span.end - span.begin);
}

const std::string& Sources::name(Span span) const { return holding(span).name; }

std::optional<Place> Sources::place(Span span) const {
  if (!span.known()) return std::nullopt;
  const Source& source = holding(span);
  return source.place(std::min<std::size_t>(span.begin - source.begin, source.text.size()), span.end - span.begin);
}

}  // namespace propter
