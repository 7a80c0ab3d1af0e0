# What `cmake --install` and CPack put in place.
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_DATADIR}/cmake/swanmatch)

install(DIRECTORY include/swanmatch DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/swanmatch)
install(TARGETS swanmatch EXPORT swanmatch-targets)
install(EXPORT swanmatch-targets NAMESPACE swanmatch:: DESTINATION ${config_folder})
if(TARGET swanmatch_io)
  install(TARGETS swanmatch_io EXPORT swanmatch-io-targets)
  install(EXPORT swanmatch-io-targets NAMESPACE swanmatch:: DESTINATION ${config_folder})
endif()
if(TARGET swanmatch_cli)
  install(TARGETS swanmatch_cli)
endif()

configure_package_config_file(cmake/swanmatch-config.cmake.in swanmatch-config.cmake
  INSTALL_DESTINATION ${config_folder})
write_basic_package_version_file(swanmatch-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/swanmatch-config.cmake ${PROJECT_BINARY_DIR}/swanmatch-config-version.cmake
  DESTINATION ${config_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
