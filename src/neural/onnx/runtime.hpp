// Finds and opens ONNX Runtime when a network first needs it, so that nothing else pays for it or depends on it.
#pragma once

namespace propter::neural {

/// The library's function OrtGetApiBase. Throws an `Error` that says what to install.
[[nodiscard]] void* onnx_entry_point();

}  // namespace propter::neural
