# The rest of the installed package: headers, docs, the command, and the files for find_package.
# All of it still works after the prefix is moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/spillway TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
if(TARGET spillway_command)
  spillway_link_for_installation(spillway_command ${CMAKE_INSTALL_FULL_BINDIR})
  if(BUILD_SHARED_LIBS)
    file(CREATE_LINK staging${CMAKE_INSTALL_FULL_BINDIR}/spillway ${PROJECT_BINARY_DIR}/spillway
      SYMBOLIC)
  endif()
  install(TARGETS spillway_command)
endif()

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/spillway)
install(EXPORT spillway NAMESPACE spillway:: FILE spillway-targets.cmake
  DESTINATION ${config_directory})
configure_file(cmake/spillway-config.cmake.in spillway-config.cmake @ONLY)
write_basic_package_version_file(spillway-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/spillway-config.cmake ${PROJECT_BINARY_DIR}/spillway-config-version.cmake
  DESTINATION ${config_directory})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The spillway authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libabsl-dev, libgmp-dev, libhwy-dev, libtbb-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
