# The pipeline. A stage uses only stages above it.

propter_stage(base LIBRARIES Threads::Threads $<BUILD_INTERFACE:fmt::fmt-header-only> ${PROPTER_UTF8PROC})

propter_stage(term USES base)

propter_stage(ground USES base)

propter_stage(data USES base LIBRARIES ${PROPTER_LIBCSV} ${PROPTER_UTF8PROC})

propter_stage(problog USES term ground data LIBRARIES ${CMAKE_DL_LIBS})
include(problog/library/embed.cmake)

propter_stage(foc USES ground data)

propter_stage(causal USES ground)

propter_stage(search USES ground LIBRARIES ${PROPTER_CADICAL})

propter_stage(circuit USES base)
set_source_files_properties(circuit/simd/avx2.cpp circuit/simd/avx512.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(circuit/simd/avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  set_source_files_properties(circuit/simd/avx512.cpp PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()

propter_stage(compile USES ground circuit)

propter_stage(sample USES ground circuit)

propter_stage(neural USES ground data LIBRARIES $<BUILD_INTERFACE:propter_onnxruntime> ${CMAKE_DL_LIBS})

propter_stage(stats USES data LIBRARIES $<BUILD_INTERFACE:Eigen3::Eigen>)

propter_stage(report USES causal)

propter_stage(tasks USES problog foc causal search compile sample neural stats report)

# What other programs link: the stages, with only the public headers in sight.
add_library(propter_api INTERFACE)
add_library(propter::propter ALIAS propter_api)
set_target_properties(propter_api PROPERTIES EXPORT_NAME propter)
target_link_libraries(propter_api INTERFACE $<LINK_ONLY:propter_tasks>)
target_include_directories(propter_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(propter_api INTERFACE cxx_std_23)
