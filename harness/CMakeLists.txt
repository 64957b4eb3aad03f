add_library(spillway_workloads STATIC
    files.cc host_memory.cc workloads/block_workload.cc workloads/guest_workload.cc
    workloads/keccak_workload.cc workloads/pinning.cc workloads/wide_workload.cc
    workloads/witness_files.cc)
target_link_libraries(spillway_workloads PUBLIC spillway::ethereum PRIVATE absl::cleanup TBB::tbb)
if(SPILLWAY_HAS_CUDA)
  set_property(SOURCE workloads/pinning.cc PROPERTY COMPILE_DEFINITIONS SPILLWAY_HAS_CUDA)
  target_link_libraries(spillway_workloads PRIVATE CUDA::cudart_static)
endif()

add_subdirectory(command)
