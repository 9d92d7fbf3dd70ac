#include "neural/onnx/runtime.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "neural/network.hpp"

namespace propter::neural {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_named(const fs::path& folder, std::string_view prefix) {
  std::vector<fs::path> found;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing))
    if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry.path());
  return found;
}

std::vector<fs::path> library_candidates() {
  if (const char* given = std::getenv("PROPTER_ONNXRUNTIME"); given != nullptr && *given != 0) return {given};
  std::vector<fs::path> candidates;
  // `pip install onnxruntime` into the environment that this program is in.
  std::error_code unknown;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  for (const fs::path& python : entries_named(prefix / "lib", "python3"))
    for (const fs::path& library : entries_named(python / "site-packages/onnxruntime/capi", "libonnxruntime.so"))
      candidates.push_back(library);
#ifdef PROPTER_ONNXRUNTIME_LIBRARY
  candidates.emplace_back(PROPTER_ONNXRUNTIME_LIBRARY);
#endif
  candidates.emplace_back("libonnxruntime.so.1");
  return candidates;
}

}  // namespace

void* onnx_entry_point() {
  std::string first_failure;
  for (const fs::path& candidate : library_candidates()) {
    void* library = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (void* entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase")) return entry;
    if (const char* failure = dlerror(); failure != nullptr && first_failure.empty()) first_failure = failure;
  }
  throw input_error(
      formatted("cannot load ONNX Runtime: {}", first_failure),
      "run `pip install onnxruntime` beside Propter, or set PROPTER_ONNXRUNTIME to its libonnxruntime.so");
}

}  // namespace propter::neural
