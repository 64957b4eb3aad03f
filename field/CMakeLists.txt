add_library(spillway_field INTERFACE)
target_include_directories(spillway_field INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(spillway_field INTERFACE cxx_std_20)
# Row generators and formulas use std::array in device code.
target_compile_options(spillway_field INTERFACE
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)

if(NOT SPILLWAY_PROVER)
  return()
endif()

# The *-inl.h headers. Code is compiled for three Highway targets and chosen at run time; the others
# would add compile time and no speed. The portable one is EMU128, because SCALAR has no shuffles.
add_library(spillway_simd INTERFACE)
target_link_libraries(spillway_simd INTERFACE spillway_field hwy::hwy)
target_compile_definitions(spillway_simd INTERFACE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_EMU128))" HWY_BROKEN_EMU128=0)
