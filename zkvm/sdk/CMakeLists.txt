include(flags.cmake)

set(SPILLWAY_GUEST_RUNTIME ${CMAKE_CURRENT_BINARY_DIR}/libspillway_guest.a CACHE INTERNAL "")

# Compiles the sources for the machine, and lists the objects in `result`. No path reaches them, so
# every build directory gives the same bytes.
function(spillway_compile_for_guest result name sources options)
  set(objects)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    string(MAKE_C_IDENTIFIER ${path} stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.objects/${stem}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${SPILLWAY_GUEST_CXX} ${SPILLWAY_GUEST_TARGET_FLAGS}
        ${SPILLWAY_GUEST_CXX_FLAGS} -O2 -Wall -Wextra $<$<BOOL:${SPILLWAY_WERROR}>:-Werror>
        -I${PROJECT_SOURCE_DIR} -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. ${options}
        -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM
      COMMENT "Building ${path} for RISC-V")
    list(APPEND objects ${object})
  endforeach()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}.objects)
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

# Gives sources that only guests use a compile command for the host, which clang-tidy needs.
function(spillway_lint_guest_sources name)
  add_library(${name}_lint OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name}_lint PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${name}_lint PRIVATE
    ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
endfunction()

# spillway_guest(NAME SOURCES file... [OPTIONS flag...] [LIBRARIES name...]) makes the target NAME,
# which builds guests/NAME.elf in the top build directory. The options, such as -O3 or -flto, go to the
# compiler and to the linker. The libraries are those of spillway_guest_library.
function(spillway_guest name)
  cmake_parse_arguments(PARSE_ARGV 1 guest "" "" "SOURCES;OPTIONS;LIBRARIES")
  spillway_compile_for_guest(objects ${name} "${guest_SOURCES}" "${guest_OPTIONS}")
  foreach(library IN LISTS guest_LIBRARIES)
    list(APPEND objects ${PROJECT_BINARY_DIR}/guests/lib${library}.a)
    list(APPEND library_targets ${library}_for_guests)
  endforeach()
  set(elf ${PROJECT_BINARY_DIR}/guests/${name}.elf)
  add_custom_command(OUTPUT ${elf}
    COMMAND ${SPILLWAY_GUEST_CXX} ${SPILLWAY_GUEST_TARGET_FLAGS} ${SPILLWAY_GUEST_LINK_FLAGS} -O2
      ${guest_OPTIONS} ${objects} ${SPILLWAY_GUEST_RUNTIME} ${SPILLWAY_GUEST_LIBRARIES} -o ${elf}
    DEPENDS ${objects} ${SPILLWAY_GUEST_RUNTIME} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/guest.ld
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${elf})
  add_dependencies(${name} spillway_guest_runtime ${library_targets})
endfunction()

# spillway_guest_library(NAME SOURCES file... [OPTIONS flag...]) likewise builds guests/libNAME.a.
function(spillway_guest_library name)
  cmake_parse_arguments(PARSE_ARGV 1 guest "" "" "SOURCES;OPTIONS")
  spillway_compile_for_guest(objects ${name} "${guest_SOURCES}" "${guest_OPTIONS}")
  set(archive ${PROJECT_BINARY_DIR}/guests/lib${name}.a)
  add_custom_command(OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${SPILLWAY_GUEST_AR} crsD ${archive} ${objects}
    DEPENDS ${objects} VERBATIM)
  add_custom_target(${name}_for_guests ALL DEPENDS ${archive})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/guests)

# With no built-ins, so that the loop in memcpy does not become a call of memcpy.
set(runtime runtime/heap.cc runtime/libcxx.cc runtime/memory.cc runtime/new.cc runtime/start.cc)
spillway_compile_for_guest(objects runtime "${runtime}" -fno-builtin)
add_custom_command(OUTPUT ${SPILLWAY_GUEST_RUNTIME}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${SPILLWAY_GUEST_RUNTIME}
  COMMAND ${SPILLWAY_GUEST_AR} crsD ${SPILLWAY_GUEST_RUNTIME} ${objects}
  DEPENDS ${objects} VERBATIM)
add_custom_target(spillway_guest_runtime ALL DEPENDS ${SPILLWAY_GUEST_RUNTIME})

spillway_guest(word_count SOURCES example/word_count.cc)
spillway_guest(ledger SOURCES example/ledger.cc)
spillway_lint_guest_sources(sdk ${runtime} example/ledger.cc example/word_count.cc)

if(SPILLWAY_INSTALL)
  include(GNUInstallDirs)
  set(directory ${CMAKE_INSTALL_DATADIR}/spillway/sdk)
  install(DIRECTORY example include libcxx DESTINATION ${directory})
  install(FILES flags.cmake guest.ld toolchain.cmake ${SPILLWAY_GUEST_RUNTIME}
    ${PROJECT_BINARY_DIR}/guests/libspillway_zkvm.a DESTINATION ${directory})
endif()
