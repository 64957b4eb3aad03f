# scripts/consumers runs the Rust crate's tests, which cover the callbacks that these do not.
spillway_test(c_abi_test SOURCES c_abi_test.cc LIBRARIES spillway::spillway)
