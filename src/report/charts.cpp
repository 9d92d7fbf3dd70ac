#include <algorithm>
#include <cmath>

#include "report/pictures.hpp"

namespace propter::report {
namespace {

constexpr const char* blue = "#2b6cb0";
constexpr const char* orange = "#d9730d";

constexpr double cell_width = 280;

/// Where a value falls in a cell's picture.
double across_cell(double value, Range range) {
  return 5 + (cell_width - 10) * (range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5);
}

Html cell_picture(Range range, const Html& marks) {
  return html(R"(<svg width="{0}" height="18" aria-hidden="true"><rect width="{0}" y="2" height="14" fill="#f1f3f6"/>)"
              R"({1}<path d="M{2:.1f} 0v18" stroke="#8893a0"/></svg>)",
              cell_width, marks, across_cell(0, range));
}

/// A plot whose horizontal axis runs from 0 to 1.
class Plot {
 public:
  Plot(double width, double height, Range vertical) : width_(width), height_(height), vertical_(vertical) {}

  [[nodiscard]] double x(double value) const { return left + value * width_; }
  [[nodiscard]] double y(double value) const {
    return top + height_ * (vertical_.high - value) / (vertical_.high - vertical_.low);
  }

  void column(Range across, Range up, const char* colour, std::string_view tip) {
    marks_ += html(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}</title></rect>)",
                   x(across.low) + 0.5, y(up.high), std::max((across.high - across.low) * width_ - 1, 0.5),
                   y(up.low) - y(up.high), colour, tip);
  }
  void add(const Html& marks) { marks_ += marks; }

  [[nodiscard]] Html finish(std::string_view title, std::string_view across, std::string_view up) const {
    Html axes;
    for (int step = 0; step <= 4; ++step) {
      const double value = std::lerp(vertical_.low, vertical_.high, step / 4.0);
      axes += html(R"(<path d="M{} {:.1f}h{}" stroke="#e3e7ec"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
                   left, y(value), width_, left - 6, y(value) + 4, figure(std::abs(value)));
      axes += html(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x(step / 4.0), top + height_ + 16,
                   step / 4.0);
    }
    return html(R"svg(<svg width="{0}" height="{1}" role="img" aria-label="{2}">
<text x="{3}" y="16" text-anchor="middle" font-weight="600">{2}</text>{4}{5}
<text x="{3}" y="{6}" text-anchor="middle">{7}</text>
<text transform="translate(12 {8}) rotate(-90)" text-anchor="middle">{9}</text></svg>
)svg",
                left + width_ + 24, top + height_ + 42, title, x(0.5), axes, marks_, top + height_ + 36, across,
                top + height_ / 2, up);
  }

 private:
  static constexpr double left = 70;
  static constexpr double top = 30;
  double width_;
  double height_;
  Range vertical_;
  Html marks_;
};

}  // namespace

Html bar(double value, Range range) {
  if (!std::isfinite(value)) return {};
  const double zero = across_cell(0, range);
  const double end = across_cell(value, range);
  return cell_picture(range, html(R"(<rect x="{:.1f}" y="3" width="{:.1f}" height="12" fill="{}"/>)",
                                  std::min(zero, end), std::abs(end - zero), value < 0 ? orange : blue));
}

Html interval_bar(double value, Range interval, Range range) {
  return cell_picture(range, html(R"(<path d="M{0:.1f} 9H{1:.1f}" stroke="{3}" stroke-width="3"/>)"
                                  R"(<circle cx="{2:.1f}" cy="9" r="4" fill="{3}"/>)",
                                  across_cell(interval.low, range), across_cell(interval.high, range),
                                  across_cell(value, range), blue));
}

Html reliability_diagram(std::string_view title, std::span<const ReliabilityBin> bins) {
  Plot plot(300, 300, {});
  std::size_t rows = 0;
  for (const ReliabilityBin& bin : bins) rows += bin.count;
  Html dots;
  for (const ReliabilityBin& bin : bins) {
    if (bin.count == 0) continue;
    const std::string tip =
        formatted("{} rows: confidence {}, accuracy {}", bin.count, figure(bin.confidence), figure(bin.accuracy));
    plot.column({bin.low, bin.high}, {0, static_cast<double>(bin.count) / rows}, "#cfd6de", tip);
    dots += html(R"(<path d="M{0:.1f} {1:.1f}V{2:.1f}" stroke="{3}" stroke-width="2"/>)"
                 R"(<circle cx="{0:.1f}" cy="{2:.1f}" r="4" fill="{4}"><title>{5}</title></circle>)",
                 plot.x(bin.confidence), plot.y(bin.confidence), plot.y(bin.accuracy), orange, blue, tip);
  }
  plot.add(html(R"(<path d="M{} {}L{} {}" stroke="#8893a0" stroke-dasharray="4 4"/>)", plot.x(0), plot.y(0), plot.x(1),
                plot.y(1)));
  plot.add(dots);
  return plot.finish(title, "confidence", "accuracy");
}

Html overlap_histogram(const Overlap& overlap) {
  const std::size_t most =
      std::max(std::ranges::max(overlap.treated_histogram), std::ranges::max(overlap.control_histogram));
  const auto reach = static_cast<double>(most + most % 2);
  Plot plot(520, 200, {-reach, reach});
  const auto steps = static_cast<double>(overlap.treated_histogram.size());
  for (std::size_t i = 0; i < overlap.treated_histogram.size(); ++i) {
    const Range across{i / steps, (i + 1) / steps};
    const auto treated = static_cast<double>(overlap.treated_histogram[i]);
    const auto control = static_cast<double>(overlap.control_histogram[i]);
    plot.column(across, {0, treated}, blue, formatted("{} treated rows", treated));
    plot.column(across, {-control, 0}, orange, formatted("{} control rows", control));
  }
  return plot.finish("Treated rows above the line, control rows below", "propensity", "rows");
}

}  // namespace propter::report
