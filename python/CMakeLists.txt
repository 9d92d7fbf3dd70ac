find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/propter)
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_native PRIVATE propter_cli)
target_compile_definitions(_native PRIVATE PROPTER_VERSION="${PROJECT_VERSION}")
propter_compile_options(_native)
# With a C++ library of its own, the module does not care which one the interpreter has loaded.
target_link_options(_native PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON INSTALL_RPATH $ORIGIN/lib)
nanobind_add_stub(_native_stub MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package} DEPENDS _native)
add_custom_target(propter_python ALL)
add_dependencies(propter_python _native_stub)

if(SKBUILD)
  install(TARGETS _native RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION propter COMPONENT python)
  install(FILES ${package}/_native.pyi DESTINATION propter COMPONENT python)
  # The wheel carries every shared library that a bare Linux system lacks.
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION propter/lib COMPONENT python
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s)\\.so")
else()
  # Makes the package importable from this folder of the build.
  file(GLOB modules CONFIGURE_DEPENDS propter/*.py propter/py.typed)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
