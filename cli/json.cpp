#include "json.hpp"

#include <algorithm>
#include <cmath>

namespace propter::cli {

Output& Json::separated() {
  if (needs_comma_) out_ << ", ";
  needs_comma_ = true;
  return out_;
}

void Json::open(char bracket) {
  separated() << bracket;
  needs_comma_ = false;
  ++depth_;
}

void Json::close(char bracket) {
  out_ << bracket;
  needs_comma_ = --depth_ > 0;
  if (depth_ == 0) out_ << '\n';
}

Json& Json::key(std::string_view name) {
  value(name);
  out_ << ": ";
  needs_comma_ = false;
  return *this;
}

void Json::value(double number) {
  if (std::isfinite(number))
    separated() << number;
  else
    null();
}

void Json::value(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  separated() << '"';
  while (true) {
    const auto* special =
        std::ranges::find_if(text, [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; });
    out_ << std::string_view(text.begin(), special);
    if (special == text.end()) break;
    if (*special < ' ')
      out_ << "\\u00" << hex[*special / 16] << hex[*special % 16];
    else
      out_ << '\\' << *special;
    text = {special + 1, text.end()};
  }
  out_ << '"';
}

}  // namespace propter::cli
