spillway_test(field_test OPTIMIZE SOURCES field_test.cc simd_test.cc LIBRARIES spillway_simd)
spillway_compile_apart(simd_test.cc)
