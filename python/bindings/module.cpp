// The module, its errors and its limits.
#include "bindings.hpp"
#include "run.hpp"

namespace propter::python {
namespace {

/// A file name or a cell in a message need not be UTF-8.
nb::object lenient_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::object errors_module() { return nb::module_::import_("propter._errors"); }

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const char* name = error.failure == Failure::input   ? "InputError"
                       : error.failure == Failure::usage ? "UsageError"
                                                         : "LimitError";
    const nb::object type = errors_module().attr(name);
    const nb::object raised = type(lenient_text(error.what()), error.kind, to_python(error.place),
                                   lenient_text(error.help), lenient_text(error.render()));
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace

nb::object to_python(const std::optional<Place>& place) {
  if (!place) return nb::none();
  return errors_module().attr("Place")(lenient_text(place->file), place->line, place->column,
                                       lenient_text(place->line_text));
}

Released::Released(const nb::dict& settings) {
  for (const auto [key, value] : settings) {
    const auto name = nb::cast<std::string_view>(key);
    const auto read = [&, given = value](auto& target) {
      if (!given.is_none() && (!nb::try_cast(given, target) || !(static_cast<double>(target) >= 0)))
        throw nb::value_error((std::string(name) + " must be a number, 0 or more").c_str());
    };
    if (name == "timeout")
      read(limits.timeout_seconds);
    else if (name == "max_memory")
      read(limits.max_memory_bytes);
    else if (name == "threads")
      read(limits.threads);
    else if (name != "stats")
      throw nb::type_error(("got an unexpected keyword argument '" + std::string(name) + "'").c_str());
    else if (!value.is_none())
      report_ = nb::cast<nb::dict>(value);
  }
  if (report_.is_valid()) limits.statistics = &statistics_;
  limits.on_warning = [](const std::string& message) {
    const nb::gil_scoped_acquire lock;
    nb::module_::import_("warnings").attr("warn")(lenient_text(message));
  };
  limits.on_progress = [this](const Progress& progress) {
    // Taking the lock can mean waiting 5 ms for another thread.
    constexpr double seconds_between_checks = 0.1;
    if (std::abs(progress.seconds - last_check_) < seconds_between_checks) return;
    last_check_ = progress.seconds;
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  release_.emplace();
}

Released::~Released() {
  release_.reset();
  for (const auto& [name, amount] : statistics_) report_[name.c_str()] = amount;
}

}  // namespace propter::python

NB_MODULE(_native, module) {
  using namespace propter::python;
  // Objects that a notebook or a framework keeps until the interpreter ends are no leak of ours.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("__version__") = PROPTER_VERSION;
  module.def("run_command", [](const std::vector<nb::bytes>& arguments) {
    Texts texts;
    for (const nb::bytes& argument : arguments) texts.emplace_back(argument.c_str(), argument.size());
    return propter::cli::run(std::move(texts));
  });
  bind_networks(module);
  bind_program(module);
  bind_model(module);
  bind_tasks(module);
  bind_structures(module);
  bind_statistics(module);
}
