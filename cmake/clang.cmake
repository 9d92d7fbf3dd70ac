# The toolchain for linting, sanitizers and fuzzing: Clang on the default GCC's C++ library, wherever that is installed.
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc_folder}")
