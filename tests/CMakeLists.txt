find_package(GTest REQUIRED)

propter_tests(base USES base)

propter_tests(ground USES ground)

propter_tests(data USES data)

propter_tests(problog USES problog)

propter_tests(foc_oracle USES tasks)
# Here the oracle's enumeration is what takes the time.
target_compile_options(foc_oracle_tests PRIVATE -O2)

propter_tests(causal USES causal)

propter_tests(search USES search)

propter_tests(circuit USES circuit)

propter_tests(compile USES compile)

propter_tests(sample USES sample compile)

propter_tests(neural USES neural)

propter_tests(stats USES stats)

propter_tests(tasks USES tasks)

# The command itself, on the cases under cases/ and on the examples in the docs.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
function(propter_script_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PROPTER=$<TARGET_FILE:propter>)
endfunction()

file(GLOB case_folders CONFIGURE_DEPENDS cases/*/expected.json)
list(TRANSFORM case_folders REPLACE "/expected\\.json$" "")
propter_script_test(cases run_cases.py ${case_folders})
file(GLOB command_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/command command/test_*.py)
foreach(script IN LISTS command_tests)
  cmake_path(GET script STEM name)
  propter_script_test(${name} -m unittest ${name})
endforeach()
propter_script_test(docs run_docs.py)
