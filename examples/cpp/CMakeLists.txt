cmake_minimum_required(VERSION 4.4)
project(what_if LANGUAGES CXX)

find_package(propter 0.1 REQUIRED)
add_executable(what_if what_if.cpp)
target_link_libraries(what_if PRIVATE propter::propter)
