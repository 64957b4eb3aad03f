# polynomial.cc is part of the verifier.
spillway_add_objects(spillway_lde SOURCES extend.cc stage_kernels.cc LIBRARIES spillway_simd)
spillway_compile_apart(stage_kernels.cc)
