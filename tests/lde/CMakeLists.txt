spillway_test(lde_test OPTIMIZE SOURCES domain_test.cc extend_test.cc LIBRARIES spillway::spillway TBB::tbb)
