find_package(benchmark REQUIRED)

add_library(bench_timing STATIC timing.cc)
target_link_libraries(bench_timing PUBLIC spillway_workloads benchmark::benchmark_main)

add_executable(prove_bench prove_bench.cc synthetic_workloads.cc)
target_link_libraries(prove_bench PRIVATE bench_timing hwy::hwy TBB::tbb)

add_executable(kernel_bench kernel_bench.cc)
target_link_libraries(kernel_bench
  PRIVATE spillway::spillway benchmark::benchmark_main)

add_executable(recovery_bench recovery_bench.cc)
target_link_libraries(recovery_bench PRIVATE bench_timing spillway_test_support)

if(SPILLWAY_HAS_CUDA)
  add_executable(vram_pressure vram_pressure.cc)
  target_link_libraries(vram_pressure PRIVATE absl::strings CUDA::cudart_static)
endif()
