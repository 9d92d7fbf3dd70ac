# A libFuzzer program per file; scripts/fuzz runs them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE propter_tasks)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  propter_compile_options(fuzz_${name})
endforeach()
