cmake_minimum_required(VERSION 3.25)
project(propter VERSION 0.1.0 LANGUAGES CXX)

option(PROPTER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROPTER_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/dependencies.cmake)
include(cmake/stage.cmake)

add_subdirectory(src)
add_subdirectory(cli)

if(PROPTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
