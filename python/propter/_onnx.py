"""Points the engine at the library inside the onnxruntime package, which is never imported."""

import importlib.util
import os
from pathlib import Path


def locate_runtime() -> None:
    package = importlib.util.find_spec("onnxruntime")
    if package is not None and package.origin is not None:
        for library in Path(package.origin).parent.glob("capi/libonnxruntime.so*"):
            os.environ.setdefault("PROPTER_ONNXRUNTIME", str(library))
