spillway_add_objects(spillway_gpu
  SOURCES
    jit/bytecode.cc jit/disk_cache.cc jit/program_source.cc jit/trusted_directory.cc ntt/ntt_plan.cc
    runtime/gpu_detection.cc)

if(NOT SPILLWAY_HAS_CUDA)
  target_sources(spillway_gpu PRIVATE without_cuda.cc)
  return()
endif()

# Generated kernels include these headers, so the library carries their text.
set(embedded_headers "")
foreach(path include/spillway/field.h field/extension.h field/lanes.h field/product_sum.h
             gpu/jit/program_prelude.cuh)
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(REGEX REPLACE "^include/" "" name ${path})
  string(APPEND embedded_headers "{\"${name}\", R\"header(${text})header\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
endforeach()
configure_file(jit/kernel_headers.cc.in kernel_headers.cc @ONLY)

target_sources(spillway_gpu PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/kernel_headers.cc
    gpu_strategy.cc jit/compile_queue.cc jit/nvrtc.cc jit/programs.cc kernels/copy_kernels.cu
    kernels/hash_kernels.cu kernels/interpreter_kernel.cu kernels/row_kernels.cu
    kernels/sum_kernels.cu ntt/ntt_kernels.cu profiler_range.cc runtime/context.cc
    runtime/cuda_handles.cc runtime/driver_contexts.cc runtime/memory_pool.cc runtime/transfers.cc)
spillway_compile_apart(ntt/ntt_kernels.cu)
set_property(SOURCE jit/nvrtc.cc PROPERTY COMPILE_DEFINITIONS
  SPILLWAY_NVRTC_NAME="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}"
  SPILLWAY_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
target_link_libraries(spillway_gpu PRIVATE CUDA::cudart_static)

# Compiles the kernels for sm_120, which has the tightest launch bounds of the default
# architectures, in a build for any other. ptxas only warns about bounds that it cannot meet.
if(SPILLWAY_DEVELOP)
  get_target_property(kernel_sources spillway_gpu SOURCES)
  list(FILTER kernel_sources INCLUDE REGEX "\\.cu$")
  add_library(check_kernels_sm120 OBJECT EXCLUDE_FROM_ALL ${kernel_sources})
  target_link_libraries(check_kernels_sm120 PRIVATE spillway_field absl::statusor)
  set_target_properties(check_kernels_sm120 PROPERTIES
    CUDA_ARCHITECTURES 120-real COMPILE_WARNING_AS_ERROR ON EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(check_kernels_sm120 PRIVATE -Xptxas=--warning-as-error)
endif()
