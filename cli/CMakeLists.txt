find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(propter_cli STATIC ${sources})
target_link_libraries(propter_cli PUBLIC propter::propter PRIVATE CLI11::CLI11)
target_include_directories(propter_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(propter_cli PRIVATE PROPTER_VERSION="${PROJECT_VERSION}")
propter_compile_options(propter_cli)
# Optimising CLI11 takes many seconds and saves microseconds.
set_source_files_properties(options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Og)

add_executable(propter main.cpp)
target_link_libraries(propter PRIVATE propter_cli)
# The program starts sooner, and can load an ONNX Runtime that needs a newer C++ library than the system's.
target_link_options(propter PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(propter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
