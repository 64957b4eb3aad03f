spillway_add_objects(spillway_host
  SOURCES
    host/block_program.cc host/copy_kernels.cc host/hash_kernels.cc host/host_strategy.cc
    host/interpreter.cc host/logup_kernels.cc host/memory_pool.cc host/row_kernels.cc
    host/sum_kernels.cc
  LIBRARIES spillway_simd)
spillway_compile_apart(
  host/hash_kernels.cc host/interpreter.cc host/row_kernels.cc host/sum_kernels.cc)

spillway_add_objects(spillway_fallback
  SOURCES
    injection/fault_parser.cc injection/faults.cc injection/simulated_strategy.cc
    recovery/checked_prove.cc recovery/input_recomputation.cc recovery/metered_shard_source.cc
    recovery/progress_reporter.cc recovery/prover_options.cc recovery/recovering_step_runner.cc
    recovery/resources.cc scheduling/budget.cc scheduling/device_pool.cc scheduling/host_limits.cc
    scheduling/weighted_semaphore.cc)
