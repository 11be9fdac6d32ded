# Provides Flatten::flatten (the runtime), Flatten::rewrite (the tool) and flatten_rewrite().
if(NOT CMAKE_CUDA_COMPILER_LOADED)
  set(Flatten_FOUND OFF)
  set(Flatten_NOT_FOUND_MESSAGE "enable the CUDA language before find_package(Flatten)")
  return()
endif()
include(CMakeFindDependencyMacro)
find_dependency(Threads)

get_filename_component(_flatten_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET Flatten::flatten)
  add_library(Flatten::flatten STATIC IMPORTED GLOBAL)
  set_target_properties(Flatten::flatten PROPERTIES
    IMPORTED_LOCATION "${_flatten_prefix}/lib/libflatten.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_flatten_prefix}/include;${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}"
    INTERFACE_LINK_LIBRARIES Threads::Threads)
endif()
# An installation of the runtime alone has no tool.
if(NOT TARGET Flatten::rewrite AND EXISTS "${_flatten_prefix}/bin/flatten-rewrite")
  add_executable(Flatten::rewrite IMPORTED GLOBAL)
  set_target_properties(Flatten::rewrite PROPERTIES
    IMPORTED_LOCATION "${_flatten_prefix}/bin/flatten-rewrite")
endif()
unset(_flatten_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/FlattenRewrite.cmake")
