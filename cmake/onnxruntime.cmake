# ONNX Runtime is optional, and never linked: the build takes its headers, and the program opens its library on demand.
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
set(fetched "${cache}/propter/onnxruntime")
find_path(PROPTER_ONNXRUNTIME_INCLUDE onnxruntime_cxx_api.h HINTS ${fetched}/include
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(PROPTER_ONNXRUNTIME_LIBRARY onnxruntime HINTS ${fetched}/lib)

add_library(propter_onnxruntime INTERFACE)
if(PROPTER_ONNXRUNTIME_INCLUDE)
  target_include_directories(propter_onnxruntime SYSTEM INTERFACE ${PROPTER_ONNXRUNTIME_INCLUDE})
  target_compile_definitions(propter_onnxruntime INTERFACE PROPTER_HAS_ONNX)
else()
  message(STATUS "No ONNX Runtime headers, so --network will not work; scripts/fetch-onnxruntime gets them")
endif()
# A wheel runs on other machines, where a path of this one means nothing.
if(PROPTER_ONNXRUNTIME_LIBRARY AND NOT SKBUILD)
  target_compile_definitions(propter_onnxruntime INTERFACE PROPTER_ONNXRUNTIME_LIBRARY="${PROPTER_ONNXRUNTIME_LIBRARY}")
endif()
