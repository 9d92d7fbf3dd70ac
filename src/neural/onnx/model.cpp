// A network in an ONNX file. Its first real-valued output is used, and the first axis of every input is the batch.
#include "base/format.hpp"
#include "neural/network.hpp"

#ifndef PROPTER_HAS_ONNX

propter::Network propter::onnx_network(const std::string& path, Scaling /*scaling*/, const Limits& /*limits*/) {
  throw neural::input_error(formatted("cannot run {}: Propter was built without ONNX Runtime's headers", path),
                            "run scripts/fetch-onnxruntime and build again, or pass the outputs with --outputs");
}

#else

#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <limits>

#include "neural/fit.hpp"
#include "neural/onnx/runtime.hpp"

namespace propter {
namespace neural {
namespace {

/// Of ONNX Runtime 1.17. Nothing newer is called, so any later library will do, whatever the headers' version.
constexpr std::uint32_t api_version = 17;
constexpr std::size_t max_batch_elements = std::size_t{1} << 23U;

Ort::Env& environment() {
  // Never destroyed: the library's own statics may go first.
  static Ort::Env* const shared = [] {
    const OrtApiBase* base = reinterpret_cast<decltype(&OrtGetApiBase)>(onnx_entry_point())();
    const OrtApi* api = base->GetApi(api_version);
    if (api == nullptr) throw input_error(formatted("ONNX Runtime {} is too old", base->GetVersionString()));
    Ort::InitApi(api);
    auto* made = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "propter");
    made->DisableTelemetryEvents();
    return made;
  }();
  return *shared;
}

/// Calls `use` with a value of the C++ type for an element type.
template <class Use>
void with_element_type(ONNXTensorElementDataType type, Use use) {
  switch (type) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:
      return use(float{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE:
      return use(double{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16:
      return use(Ort::Float16_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8:
      return use(std::uint8_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32:
      return use(std::int32_t{});
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:
      return use(std::int64_t{});
    default:
      throw input_error(formatted("ONNX's element type {} is not supported", static_cast<int>(type)));
  }
}

template <class Element>
Element to_element(double value) {
  if constexpr (std::is_integral_v<Element>) {
    using Range = std::numeric_limits<Element>;
    if (!(value >= static_cast<double>(Range::min()) && value < static_cast<double>(Range::max()) + 1))
      throw input_error(formatted("{:.6g} is outside the range of the network's input", value));
  }
  if constexpr (std::is_arithmetic_v<Element>)
    return static_cast<Element>(value);
  else
    return Element(static_cast<float>(value));
}

class OnnxNetwork final : public Network {
 public:
  OnnxNetwork(const std::string& path, Scaling scaling, unsigned threads) : scaling_(std::move(scaling)) {
    const Ort::Env& shared = environment();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(static_cast<int>(threads));
    // Idle threads would spin on the cores that the circuit needs.
    options.AddConfigEntry("session.intra_op.allow_spinning", "0");
    session_ = Ort::Session(shared, path.c_str(), options);
    const Ort::AllocatorWithDefaultOptions allocator;
    for (std::size_t index = 0; index < session_.GetInputCount(); ++index)
      add_port(session_.GetInputNameAllocated(index, allocator).get(), session_.GetInputTypeInfo(index));
    // Classifiers from scikit-learn put the label before the probabilities.
    for (std::size_t index = 0; index < session_.GetOutputCount() && output_.empty(); ++index)
      if (const Ort::TypeInfo info = session_.GetOutputTypeInfo(index);
          info.GetONNXType() == ONNX_TYPE_TENSOR && !is_whole(info.GetTensorTypeAndShapeInfo().GetElementType()))
        output_ = session_.GetOutputNameAllocated(index, allocator).get();
    if (output_.empty()) throw input_error(formatted("{} has no output that is a tensor of real numbers", path));
  }

  [[nodiscard]] Reads reads() const override { return Reads::items; }

  [[nodiscard]] Tensor run(const Calls& calls, Budget& budget) const override {
    Tensor result;
    std::vector<Row> pending;
    std::size_t done = 0;
    const auto flush = [&] {
      budget.poll();
      at_call(done, [&] { append_outputs(pending, result); });
      done += pending.size();
      pending.clear();
    };
    for (std::size_t call = 0; call < calls.terms.size(); ++call) {
      budget.poll();
      Row row;
      at_call(call, [&] { row = fit_row(calls.terms[call], calls); });
      if (!pending.empty() && !joins(row, pending)) flush();
      pending.push_back(std::move(row));
    }
    flush();
    result.shape.insert(result.shape.begin(), calls.terms.size());
    return result;
  }

 private:
  using Row = std::vector<Tensor>;  // one per port
  struct Port {
    std::string name;
    ONNXTensorElementDataType type;
    bool batched = true;
    Slot slot;
  };

  static bool is_whole(ONNXTensorElementDataType type) {
    return type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT && type != ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE &&
           type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16;
  }

  template <class Work>
  static void at_call(std::size_t call, Work work) {
    try {
      work();
    } catch (const Ort::Exception& error) {
      throw CallError(call, error.what());
    } catch (const Error& error) {
      if (error.failure == Failure::limit) throw;
      throw CallError(call, error.what(), error.help);
    }
  }

  void add_port(std::string name, const Ort::TypeInfo& info) {
    if (info.GetONNXType() != ONNX_TYPE_TENSOR) throw input_error(formatted("the input {} is not a tensor", name));
    const auto tensor = info.GetTensorTypeAndShapeInfo();
    Port port{std::move(name), tensor.GetElementType()};
    port.slot.whole_numbers = is_whole(port.type);
    std::vector<std::size_t>& shape = port.slot.shape;
    for (const std::int64_t size : tensor.GetShape()) shape.push_back(std::max<std::int64_t>(size, 0));
    port.batched = shape.size() > 1 || (shape.size() == 1 && shape[0] == 0);
    if (const std::size_t rows = port.batched ? shape[0] : 1; rows != 0) fixed_rows_ = rows;
    if (port.batched) shape.erase(shape.begin());
    ports_.push_back(std::move(port));
  }

  [[nodiscard]] Row fit_row(const CallTerms& terms, const Calls& calls) const {
    if (terms.size() != ports_.size())
      throw input_error(
          formatted("the ONNX model takes {} input(s), but the program gives {}", ports_.size(), terms.size()));
    Row row;
    for (std::size_t port = 0; port < ports_.size(); ++port)
      row.push_back(fit(calls.item(terms[port]), ports_[port].slot, scaling_));
    return row;
  }

  [[nodiscard]] bool joins(const Row& row, const std::vector<Row>& pending) const {
    std::size_t elements = 0;
    for (const Tensor& tensor : row) elements += tensor.values.size();
    const bool room = fixed_rows_ != 0 ? pending.size() < fixed_rows_ : elements * pending.size() < max_batch_elements;
    return room && std::ranges::equal(row, pending[0], {}, &Tensor::shape, &Tensor::shape);
  }

  /// A batch of fixed size is filled up with copies of its last row.
  [[nodiscard]] Ort::Value stack(const std::vector<Row>& rows, std::size_t count, std::size_t index) const {
    const Port& port = ports_[index];
    std::vector<std::int64_t> shape(rows[0][index].shape.begin(), rows[0][index].shape.end());
    if (port.batched) shape.insert(shape.begin(), static_cast<std::int64_t>(count));
    Ort::Value value =
        Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size(), port.type);
    with_element_type(port.type, [&]<class Element>(Element) {
      auto* next = value.GetTensorMutableData<Element>();
      for (std::size_t row = 0; row < (port.batched ? count : 1); ++row)
        next =
            std::ranges::transform(rows[std::min(row, rows.size() - 1)][index].values, next, to_element<Element>).out;
    });
    return value;
  }

  void append_outputs(const std::vector<Row>& rows, Tensor& result) const {
    const std::size_t count = fixed_rows_ != 0 ? fixed_rows_ : rows.size();
    std::vector<const char*> names;
    std::vector<Ort::Value> values;
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      names.push_back(ports_[port].name.c_str());
      values.push_back(stack(rows, count, port));
    }
    const char* wanted = output_.c_str();
    const auto outputs = session_.Run(Ort::RunOptions(), names.data(), values.data(), values.size(), &wanted, 1);
    const auto info = outputs[0].GetTensorTypeAndShapeInfo();
    const std::vector<std::int64_t> sizes = info.GetShape();
    std::vector<std::size_t> shape(sizes.begin(), sizes.end());
    if (!shape.empty() && shape[0] == count)
      shape.erase(shape.begin());
    else if (count != 1)
      throw input_error(formatted("the outputs for a batch of {} have the shape {}", count, shape_text(shape)));
    if (!result.values.empty() && shape != result.shape)
      throw input_error("the number of outputs varies with the input");
    result.shape = shape;
    with_element_type(info.GetElementType(), [&]<class Element>(Element) {
      for (const Element element :
           std::span(outputs[0].GetTensorData<Element>(), info.GetElementCount() / count * rows.size()))
        if constexpr (std::is_arithmetic_v<Element>)
          result.values.push_back(static_cast<double>(element));
        else
          result.values.push_back(element.ToFloat());
    });
  }

  mutable Ort::Session session_{nullptr};  // Run is safe on several threads, but not const
  Scaling scaling_;
  std::vector<Port> ports_;
  std::string output_;
  std::size_t fixed_rows_ = 0;
};

}  // namespace
}  // namespace neural

Network onnx_network(const std::string& path, Scaling scaling, const Limits& limits) {
  const bool uneven =
      scaling.mean.size() > 1 && scaling.deviation.size() > 1 && scaling.mean.size() != scaling.deviation.size();
  if (uneven || std::ranges::any_of(scaling.deviation, [](double deviation) { return !(deviation > 0); }))
    throw neural::input_error("the deviations must be positive, and as many as the means");
  try {
    return std::make_shared<neural::OnnxNetwork>(path, std::move(scaling), Budget(limits).threads());
  } catch (const Ort::Exception& error) {
    throw neural::input_error(formatted("cannot load {} as an ONNX model: {}", path, error.what()));
  }
}

}  // namespace propter

#endif
