#include "report/html.hpp"

#include <cmath>

namespace propter::report {
namespace {

constexpr const char* style_sheet = R"css(
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2530; background: #fff; max-width: 1100px; margin: 2rem auto;
       padding: 0 1rem; }
h1 { font-size: 1.5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin-top: 2rem; border-bottom: 1px solid #d8dde3; overflow-wrap: anywhere; }
section > div { overflow-x: auto; }
table { border-collapse: collapse; margin: .75rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .7rem; text-align: right; white-space: nowrap; }
th:first-child { text-align: left; padding-left: 0; }
thead th { font-size: .85rem; color: #566270; border-bottom: 1px solid #d8dde3; }
tbody th { font: .9rem ui-monospace, monospace; white-space: normal; overflow-wrap: anywhere; min-width: 9rem; }
td svg { vertical-align: middle; }
svg text { font: 12px system-ui, sans-serif; fill: #566270; }
svg text.name { font: 13px ui-monospace, monospace; fill: #1d2530; }
.remark { color: #566270; max-width: 48rem; }
.warning { background: #fdf3d7; border-left: 4px solid #d9a400; padding: .4rem .8rem; max-width: 48rem; }
)css";

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char byte : text) {
    if (!std::string_view("<>&\"'").contains(byte)) {
      result += byte;
    } else {
      result += formatted("&#{};", static_cast<int>(byte));
    }
  }
  return result;
}

std::string figure(double number) {
  if (std::isnan(number)) return "–";
  const double size = std::abs(number);
  const char* sign = number < 0 ? "−" : "";
  if (std::isinf(number)) return formatted("{}∞", sign);
  return size >= 1e4 && size < 1e9 ? formatted("{}{:.0f}", sign, size) : formatted("{}{:.4g}", sign, size);
}

Html section(std::string_view title, const Html& body) {
  return html("<section><h2>{}</h2><div>\n{}</div></section>\n", title, body);
}

Html remark(std::string_view text) { return html("<p class=remark>{}</p>\n", text); }

Html warnings(const std::vector<std::string>& messages) {
  Html all;
  for (const std::string& message : messages) all += html("<p class=warning>Warning: {}.</p>\n", message);
  return all;
}

Html table(std::initializer_list<std::string_view> headings, const Html& rows) {
  Html head;
  for (const std::string_view heading : headings) head += html("<th scope=col>{}</th>", heading);
  return html("<table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table>\n", head, rows);
}

std::string page(std::string_view title, const Html& body) {
  return html(R"(<!doctype html>
<html lang=en><head><meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=viewport content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1>
{2}</body></html>
)",
              title, Html{style_sheet}, body)
      .markup;
}

}  // namespace propter::report
