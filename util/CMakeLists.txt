spillway_add_objects(spillway_util
  SOURCES
    mapped_memory.cc parallel.cc thread_pool.cc
  LIBRARIES TBB::tbb)
