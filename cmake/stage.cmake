function(propter_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${PROPTER_WERROR}>:-Werror>)
endfunction()

# propter_stage(NAME [USES earlier stages...] [LIBRARIES other targets...]) builds src/NAME as propter_NAME.
function(propter_stage name)
  cmake_parse_arguments(stage "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(propter_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY PROPTER_OBJECTS $<TARGET_OBJECTS:propter_${name}>)
  list(TRANSFORM stage_USES PREPEND propter_)
  target_link_libraries(propter_${name} PUBLIC ${stage_USES} PRIVATE ${stage_LIBRARIES})
  target_include_directories(propter_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  propter_compile_options(propter_${name})
endfunction()

# propter_tests(NAME [USES stages...] [LIBRARIES other targets...]) builds tests/NAME as NAME_tests.
function(propter_tests name)
  cmake_parse_arguments(tests "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  list(TRANSFORM tests_USES PREPEND propter_)
  target_link_libraries(${name}_tests PRIVATE ${tests_USES} ${tests_LIBRARIES} GTest::gtest_main)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE PROPTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  propter_compile_options(${name}_tests)
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(${name}_tests PRIVATE -Og)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()
