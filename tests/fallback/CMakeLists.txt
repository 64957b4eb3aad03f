spillway_test(fallback_test
  SOURCES controls_test.cc host_limits_test.cc ladder_test.cc process_test.cc quarantine_test.cc
    shards_test.cc source_memory_test.cc
  LIBRARIES spillway_test_support
  # The leak test reads mallinfo2, which counts the blocks in each thread's cache as in use.
  PROPERTIES ENVIRONMENT_MODIFICATION GLIBC_TUNABLES=set:glibc.malloc.tcache_count=0)

spillway_test(concurrency_test SOURCES concurrency_test.cc LIBRARIES spillway_test_support)
spillway_test(tile_cache_test SOURCES same_bytes_test.cc LIBRARIES spillway_test_support)
