// What the parts of the native module share. The Python files beside it give it its public shape.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "propter/report.hpp"

namespace propter::python {

namespace nb = nanobind;
using namespace nb::literals;
using Texts = std::vector<std::string>;

template <class T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Array<T>& array) {
  return array.is_valid() ? std::span<T>(array.data(), array.size()) : std::span<T>();
}

/// While it lives, other Python threads run, and Ctrl-C stops whatever is given its limits.
class Released {
 public:
  /// `settings` holds the keyword arguments of `propter.Limits`.
  explicit Released(const nb::dict& settings);
  ~Released();
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;

  Limits limits;

 private:
  nb::object report_;
  Statistics statistics_;
  double last_check_ = 0;
  std::optional<nb::gil_scoped_release> release_;
};

/// Runs `work(limits)` without the interpreter's lock.
template <class Work>
auto released(const nb::dict& settings, Work work) {
  const Released scope(settings);
  return work(scope.limits);
}

inline void add_fields(nb::dict& /*result*/) {}
template <class Value, class... Rest>
void add_fields(nb::dict& result, const char* name, const Value& value, const Rest&... rest) {
  result[name] = value;
  add_fields(result, rest...);
}
/// `record("low", 0.1, "high", 0.2)`
template <class... NamesAndValues>
nb::dict record(const NamesAndValues&... fields) {
  nb::dict result;
  add_fields(result, fields...);
  return result;
}

/// From a range of pairs.
template <class Pairs>
nb::dict dict_of(const Pairs& pairs) {
  nb::dict result;
  for (const auto& [name, value] : pairs) result[nb::cast(name)] = value;
  return result;
}

template <class Items, class Convert>
nb::list list_of(const Items& items, Convert convert) {
  nb::list result;
  for (const auto& item : items) result.append(convert(item));
  return result;
}

/// Where to write a report, if anywhere.
using Html = std::optional<std::string>;

/// Passes `result` on, after writing its report with the question's graph.
template <class Result>
Result reported(const char* title, Result result, const Html& path, const Program& program, const Question& question,
                const Limits& limits) {
  if (!path) return result;
  Report report(title);
  report.add(result);
  report.add_graph(program, question, limits);
  report.save(*path);
  return result;
}

/// For the classes that never change.
inline nb::object same_object(nb::object self, nb::handle /*memo*/) { return self; }

[[nodiscard]] nb::object to_python(const std::optional<Place>& place);

void bind_networks(nb::module_& module);
void bind_program(nb::module_& module);
void bind_model(nb::module_& module);
void bind_tasks(nb::module_& module);
void bind_structures(nb::module_& module);
void bind_statistics(nb::module_& module);

}  // namespace propter::python
