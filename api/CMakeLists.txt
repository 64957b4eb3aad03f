if(SPILLWAY_HAS_CUDA)
  set(cuda_libraries CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

spillway_add_library(spillway EXPORT_NAME spillway
  SOURCES
    prover.cc report.cc trace.cc
    ../bindings/c/air.cc ../bindings/c/options.cc ../bindings/c/prove.cc ../bindings/c/prover.cc
  OBJECTS spillway_util spillway_lde spillway_stark spillway_gpu spillway_host spillway_fallback
  PUBLIC spillway_verifier
  PRIVATE absl::cord absl::hash absl::synchronization hwy::hwy TBB::tbb Threads::Threads
    ${cuda_libraries})
