# How the libraries are assembled. Each directory compiles its sources into an object library, and
# each library that users link lists its object libraries and its dependencies.

include(GNUInstallDirs)

# spillway_add_objects(NAME SOURCES file... [LIBRARIES target...])
function(spillway_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(${name} OBJECT ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE spillway_field absl::statusor ${arg_LIBRARIES})
endfunction()

# spillway_add_library(NAME EXPORT_NAME name [SOURCES file...] [OBJECTS target...]
#                      PUBLIC target... [PRIVATE target...])
#
# Adds the library, its alias spillway::EXPORT_NAME, its install rule and its pkg-config file.
function(spillway_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXPORT_NAME "SOURCES;OBJECTS;PUBLIC;PRIVATE")
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  add_library(${name} ${arg_SOURCES} ${arg_OBJECTS})
  add_library(spillway::${arg_EXPORT_NAME} ALIAS ${name})
  target_link_libraries(${name}
    PUBLIC $<BUILD_INTERFACE:spillway_field> ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  set(symbols ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/symbols.map)
  set_target_properties(${name} PROPERTIES
    EXPORT_NAME ${arg_EXPORT_NAME}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    DEFINE_SYMBOL ""  # static and shared libraries are made of the same objects
    LINK_DEPENDS ${symbols})
  target_link_options(${name} PRIVATE LINKER:--version-script=${symbols})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_compile_options(${name} INTERFACE
    $<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>>)

  if(SPILLWAY_INSTALL)
    spillway_link_for_installation(${name} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS ${name} EXPORT spillway INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    # A static library's private dependencies are listed too, so that it links without --static.
    if(NOT BUILD_SHARED_LIBS)
      list(APPEND arg_PUBLIC ${arg_PRIVATE} stdc++ m)
    endif()
    spillway_install_pkg_config(${name} "${arg_PUBLIC}")
  endif()
endfunction()

function(spillway_install_pkg_config library dependencies)
  set(requires "")
  set(libs "")
  foreach(item IN LISTS dependencies)
    if(item MATCHES "^absl::(.*)")
      list(APPEND requires absl_${CMAKE_MATCH_1})
    elseif(item MATCHES "^spillway")
      string(REPLACE _ - package ${item})
      list(APPEND requires ${package})
    elseif(item STREQUAL hwy::hwy)
      list(APPEND requires libhwy)
    elseif(item STREQUAL TBB::tbb)
      list(APPEND requires tbb)
    elseif(item STREQUAL Threads::Threads)
      list(APPEND libs -pthread)
    elseif(item STREQUAL CUDA::cudart_static)
      list(APPEND libs -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt)
    else()
      list(APPEND libs -l${item})
    endif()
  endforeach()
  list(JOIN requires " " requires)
  list(JOIN libs " " libs)
  string(REPLACE _ - name ${library})
  file(RELATIVE_PATH headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spillway.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Links `target` with the RPATH that it needs in `install_directory`. Otherwise CMake reserves space
# for that RPATH with empty entries, which make the loader search the current directory. A shared
# build mirrors the installed layout in staging/, so that one relative RPATH is valid in both.
function(spillway_link_for_installation target install_directory)
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  if(BUILD_SHARED_LIBS)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${install_directory}
      OUTPUT_VARIABLE library_directory)
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH $ORIGIN/${library_directory}
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/staging${install_directory}
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/staging${install_directory})
  endif()
endfunction()
