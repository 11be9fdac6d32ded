# The installed tree is relocatable: its parts find each other by their places in bin/, include/
# and lib/, so those names are fixed.
include(CMakePackageConfigHelpers)
set(config_dir lib/cmake/Flatten)

install(FILES LICENSE DESTINATION share/doc/flatten-rewrite RENAME copyright)
if(FLATTEN_BUILD_TOOL)
  install(TARGETS flatten-rewrite RUNTIME DESTINATION bin)
endif()

write_basic_package_version_file(FlattenConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/FlattenConfig.cmake cmake/FlattenFindCuda.cmake cmake/FlattenFinish.cmake
  cmake/FlattenRewrite.cmake ${PROJECT_BINARY_DIR}/FlattenConfigVersion.cmake
  DESTINATION ${config_dir})

configure_file(cmake/flatten.pc.in flatten.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/flatten.pc DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME flatten-rewrite)
set(CPACK_PACKAGE_CONTACT "The flatten-rewrite authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Rewrites CUDA programs that use tables of row pointers to use one allocation and bulk copies.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The headers that the tool parses with. The CUDA toolkit may come from anywhere.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, g++")
include(CPack)
