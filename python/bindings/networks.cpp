#include "propter/networks.hpp"

#include "bindings.hpp"

namespace propter::python {
namespace {

struct LoadedNetwork {
  Network network;
};

Tensor to_tensor(const Array<const double>& array) {
  return {{array.shape_ptr(), array.shape_ptr() + array.ndim()}, {array.data(), array.data() + array.size()}};
}

nb::object to_numpy(Tensor tensor) {
  return nb::ndarray<nb::numpy, double>(tensor.values.data(), tensor.shape.size(), tensor.shape.data())
      .cast(nb::rv_policy::copy);
}

/// Calls `function` with the interpreter's lock, which the array that it returns needs too.
template <class Argument>
auto with_lock(std::function<Array<const double>(Argument)> function) {
  return [function = std::move(function)](Argument argument) {
    const nb::gil_scoped_acquire lock;
    return to_tensor(function(std::move(argument)));
  };
}

}  // namespace

void bind_networks(nb::module_& module) {
  nb::class_<LoadedNetwork>(module, "Network").def("__deepcopy__", same_object);
  module.def(
      "onnx_network",
      [](const std::string& path, std::optional<double> scale, std::vector<double> mean,
         std::vector<double> deviation) {
        return LoadedNetwork{onnx_network(path, {scale, std::move(mean), std::move(deviation)})};
      },
      "path"_a, "scale"_a.none(), "mean"_a, "deviation"_a, nb::call_guard<nb::gil_scoped_release>());
  module.def("table_network", [](const std::string& path) {
    return LoadedNetwork{released({}, [&](const Limits& limits) { return table_network(path, limits); })};
  });
  module.def("function_network", [](std::function<Array<const double>(std::vector<CallTerms>)> function) {
    return LoadedNetwork{function_network([call = with_lock(std::move(function))](std::span<const CallTerms> calls) {
      return call({calls.begin(), calls.end()});
    })};
  });

  nb::class_<Networks>(module, "Networks")
      .def(nb::init<>())
      .def("bind", [](Networks& networks, const std::string& name, const LoadedNetwork& loaded, bool logits,
                      double temperature) { networks.bindings[name] = {loaded.network, logits, temperature}; })
      .def("bind_path",
           [](Networks& networks, const std::string& term, const std::string& path) { networks.inputs[term] = path; })
      .def("bind_arrays", [](Networks& networks, const std::string& term,
                             std::function<Array<const double>(std::optional<std::size_t>)> function) {
        networks.inputs[term] = InputFunction(with_lock(std::move(function)));
      });

  nb::enum_<InputTerm::Form>(module, "Form")
      .value("NAME", InputTerm::Form::name)
      .value("ITEM", InputTerm::Form::item)
      .value("EMBEDDING", InputTerm::Form::embedding)
      .value("NUMBERS", InputTerm::Form::numbers);
  nb::class_<InputTerm>(module, "InputTerm")
      .def_ro("form", &InputTerm::form)
      .def_ro("name", &InputTerm::name)
      .def_ro("index", &InputTerm::index)
      .def_ro("inputs", &InputTerm::inputs)
      .def_prop_ro("numbers", [](const InputTerm& term) { return to_numpy(term.numbers); });
  module.def("read_input_term", read_input_term);
  module.def("read_input", [](const std::string& path) { return to_numpy(read_input(path)); });
  module.def("list_inputs", list_inputs);
}

}  // namespace propter::python
