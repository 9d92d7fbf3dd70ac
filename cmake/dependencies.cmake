find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_library(PROPTER_UTF8PROC utf8proc REQUIRED)
