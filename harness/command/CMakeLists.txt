find_package(CLI11 REQUIRED)

add_library(spillway_formatting STATIC escape.cc timeline.cc ../measurement.cc)
target_link_libraries(spillway_formatting
  PUBLIC spillway::spillway PRIVATE absl::str_format nlohmann_json::nlohmann_json)
# Nothing in this directory is on a hot path, and CLI11 and nlohmann_json are slow to optimize.
target_compile_options(spillway_formatting PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(spillway_command
  arguments.cc console.cc devices.cc drill.cc job.cc key.cc keys.cc launcher.cc main.cc
  option_types.cc output_file.cc outputs.cc prove.cc replace_file.cc request.cc run.cc verify.cc)
# CLI11 takes as long to compile as all the other files, and these two alone include it.
set_source_files_properties(arguments.cc option_types.cc PROPERTIES UNITY_GROUP arguments)
get_target_property(sources spillway_command SOURCES)
list(REMOVE_ITEM sources arguments.cc option_types.cc)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP subcommands)
target_compile_definitions(spillway_command PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(spillway_command
  PRIVATE spillway_workloads spillway_formatting absl::str_format CLI11::CLI11
    nlohmann_json::nlohmann_json TBB::tbb)
set_target_properties(spillway_command PROPERTIES
  OUTPUT_NAME spillway RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD_MODE GROUP)
target_compile_options(spillway_command PRIVATE $<$<CONFIG:Release>:-O1>)

option(SPILLWAY_MPI "Let the command prove across processes, if MPI is found" ON)
if(SPILLWAY_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  target_compile_definitions(spillway_command PRIVATE SPILLWAY_HAS_MPI)
  target_link_libraries(spillway_command PRIVATE MPI::MPI_CXX)
  set_target_properties(spillway_command PROPERTIES LAUNCHER ${MPIEXEC_EXECUTABLE})
endif()
