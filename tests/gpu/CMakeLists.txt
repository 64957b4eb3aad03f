# `Large` in a test's name marks what is too slow under compute-sanitizer.
spillway_test(gpu_test
  SOURCES operations_test.cc prove_test.cc
  LIBRARIES spillway::spillway spillway_random_program spillway_test_support)

# With no visible GPU, SPILLWAY_REQUIRE_GPU=1 turns each skip into a failure.
add_test(NAME GpuTest.FailsWhenARequiredGpuIsMissing
  COMMAND gpu_test --gtest_filter=GpuProveTest.RandomAirs)
set_tests_properties(GpuTest.FailsWhenARequiredGpuIsMissing PROPERTIES
  ENVIRONMENT "SPILLWAY_REQUIRE_GPU=1;CUDA_VISIBLE_DEVICES=-1"
  PASS_REGULAR_EXPRESSION "SPILLWAY_REQUIRE_GPU=1, but.*1 FAILED TEST")

# What can be tested of the GPU strategy with no GPU.
spillway_test(gpu_host_test OPTIMIZE
  SOURCES bytecode_test.cc device_thread_test.cc disk_cache_test.cc ntt_passes_test.cc gpu_detection_test.cc
  LIBRARIES spillway::spillway spillway_random_program spillway_test_support)
if(SPILLWAY_HAS_CUDA)
  target_sources(gpu_test PRIVATE bad_kernels.cu device_test.cc recovery_test.cc)
  target_link_libraries(gpu_test PRIVATE CUDA::cudart_static)
  target_sources(gpu_host_test PRIVATE compile_queue_test.cc nvrtc_test.cc)

  # Without the loader's cache and search path, the library must fall back to NVRTC's absolute path.
  find_program(DYNAMIC_LOADER ld.so REQUIRED)
  add_test(NAME NvrtcTest.CompilesOffTheSearchPath
    COMMAND ${DYNAMIC_LOADER} --inhibit-cache $<TARGET_FILE:gpu_host_test>
            --gtest_filter=NvrtcTest.GivesPtxForAGpuNewerThanItself)
  set_tests_properties(NvrtcTest.CompilesOffTheSearchPath PROPERTIES
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=unset:)
endif()
