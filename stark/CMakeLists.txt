spillway_add_library(spillway_verifier EXPORT_NAME verifier
  SOURCES
    ../lde/polynomial.cc
    air/air.cc air/builder.cc air/layout.cc air/validate.cc hash/hash.cc protocol/air_file.cc
    protocol/air_format.cc protocol/deep.cc protocol/key.cc protocol/merkle.cc protocol/security.cc
    protocol/shape.cc protocol/transcript.cc protocol/words.cc verifier/constraints.cc
    verifier/fri.cc verifier/hash_each.cc verifier/opening.cc verifier/shard_proof.cc
    verifier/verifier.cc
    ../zkvm/verifier.cc ../ethereum/prover/verifier.cc ../bindings/c/verifier.cc
  PUBLIC absl::status absl::statusor absl::strings absl::str_format
  PRIVATE absl::hash)

if(SPILLWAY_PROVER)
  spillway_add_objects(spillway_stark
    SOURCES
      compiler/program_builder.cc compiler/table_programs.cc debug/bus_audit.cc debug/diagnosis.cc
      debug/free_cells.cc debug/instance_view.cc debug/linked_cells.cc debug/row_probe.cc
      debug/table_probe.cc prover/aux_columns.cc prover/proof_assembly.cc prover/trace_slices.cc
      prover/fri.cc prover/main_columns.cc prover/matrix.cc prover/merkle_opening.cc
      prover/merkle_tree.cc prover/out_of_domain.cc prover/plan.cc prover/proving_data.cc
      prover/quotient.cc prover/ranks.cc prover/rounds.cc prover/selection.cc prover/shards.cc
      prover/table_rows.cc strategy/device_thread.cc strategy/watchdog.cc tiles/tile.cc
      tiles/tile_cache.cc tiles/tile_evictor.cc tiles/trace_tiles.cc tiles/workspace.cc)
endif()
