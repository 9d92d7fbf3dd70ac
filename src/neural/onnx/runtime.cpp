#include "neural/onnx/runtime.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "neural/network.hpp"

namespace propter::neural {
namespace {

std::vector<const char*> library_candidates() {
  if (const char* given = std::getenv("PROPTER_ONNXRUNTIME"); given != nullptr && *given != 0) return {given};
#ifdef PROPTER_ONNXRUNTIME_LIBRARY
  return {PROPTER_ONNXRUNTIME_LIBRARY, "libonnxruntime.so.1"};
#else
  return {"libonnxruntime.so.1"};
#endif
}

}  // namespace

void* onnx_entry_point() {
  std::string first_failure;
  for (const char* candidate : library_candidates()) {
    void* library = dlopen(candidate, RTLD_NOW | RTLD_LOCAL);
    if (void* entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase")) return entry;
    if (const char* failure = dlerror(); failure != nullptr && first_failure.empty()) first_failure = failure;
  }
  throw input_error(
      formatted("cannot load ONNX Runtime: {}", first_failure),
      "set PROPTER_ONNXRUNTIME to a libonnxruntime.so; the Python package finds that of `pip install onnxruntime`");
}

}  // namespace propter::neural
