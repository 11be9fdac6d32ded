# flatten_rewrite(<target>... [NO_OPTIMIZE] [ROOT <dir>] [OPTIONS <option>...])
#
# Builds the targets from rewritten copies of their sources and headers, and links the runtime.
# They are rewritten together, so name a program's own libraries too. Only files under ROOT are
# rewritten; the default is the project's source directory. OPTIONS go to flatten-rewrite, and
# so does -O unless NO_OPTIMIZE is given.
#
# The targets keep their sources and properties. The tool reads CMake's own commands from
# compile_commands.json, and as a compiler launcher it turns each command to the copies.

cmake_policy(PUSH)
cmake_policy(VERSION 3.24)
include("${CMAKE_CURRENT_LIST_DIR}/FlattenFindCuda.cmake")

function(flatten_rewrite)
  cmake_parse_arguments(PARSE_ARGV 0 arg NO_OPTIMIZE ROOT OPTIONS)
  if(NOT arg_NO_OPTIMIZE)
    list(PREPEND arg_OPTIONS -O)
  endif()
  if(NOT TARGET Flatten::rewrite)
    message(FATAL_ERROR "flatten_rewrite: this Flatten was built with FLATTEN_BUILD_TOOL=OFF")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "flatten_rewrite: use a Makefile or Ninja generator")
  endif()
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "flatten_rewrite: name a target")
  endif()
  set(targets "")
  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    _flatten_claim(${name} target)
    list(APPEND targets ${target})
  endforeach()
  if(NOT arg_ROOT)
    set(arg_ROOT "${PROJECT_SOURCE_DIR}")
  endif()
  get_filename_component(root "${arg_ROOT}" ABSOLUTE)
  # Deferred, so that sources, libraries and launchers that are added later count too.
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _flatten_add_step [[${targets}]] [[${root}]] [[${arg_OPTIONS}]])")
endfunction()

function(_flatten_claim name target_out)
  if(NOT TARGET ${name})
    message(FATAL_ERROR "flatten_rewrite: '${name}' is not a target")
  endif()
  get_target_property(target ${name} ALIASED_TARGET)
  if(NOT target)
    set(target ${name})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  if(is_imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR "flatten_rewrite: this project compiles no sources for '${name}'")
  endif()
  get_target_property(is_claimed ${target} FLATTEN_REWRITTEN)
  if(is_claimed)
    message(FATAL_ERROR "flatten_rewrite: '${name}' is named twice; "
      "name a library and all the programs that use it in one call")
  endif()
  set_property(TARGET ${target} PROPERTY FLATTEN_REWRITTEN ON)
  set(${target_out} ${target} PARENT_SCOPE)
endfunction()

# The copy of /some/file is <mirror>/some/file, so any path maps to its copy by a prefix.
function(_flatten_add_step targets root options)
  list(GET targets 0 first)
  set(step ${first}.flatten)
  set(home "${CMAKE_CURRENT_BINARY_DIR}/${step}")
  set(mirror "${home}/mirror")
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")

  set(originals "")
  set(generated "")
  foreach(target IN LISTS targets)
    _flatten_compile_natively(${target})
    _flatten_list_sources(${target} originals generated)
    _flatten_redirect(${target} "${mirror}")
  endforeach()
  list(REMOVE_DUPLICATES originals)
  list(TRANSFORM originals PREPEND "${mirror}" OUTPUT_VARIABLE copies)

  list(TRANSFORM targets PREPEND "--target=" OUTPUT_VARIABLE selection)
  get_property(has_several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several_configurations)
    list(TRANSFORM selection APPEND "/$<CONFIG>")
  endif()
  list(JOIN targets ", " names)
  add_custom_command(
    OUTPUT "${home}/stamp"
    BYPRODUCTS ${copies} "${mirror}/headers.h"
    COMMAND "${CMAKE_COMMAND}" -E env "CUDACXX=${CMAKE_CUDA_COMPILER}"
            $<TARGET_FILE:Flatten::rewrite> -p "${database}" ${selection} --root "${root}"
            -o "${mirror}" --full-paths --line-directives --depfile "${home}/copies.d" ${options}
    COMMAND "${CMAKE_COMMAND}" "-Dhome=${home}" "-Doriginals=${originals}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/FlattenFinish.cmake"
    DEPENDS ${generated} "${database}" Flatten::rewrite
    DEPFILE "${home}/stamp.d"
    COMMENT "Flattening the arrays of ${names}"
    VERBATIM)
  add_custom_target(${step} DEPENDS "${home}/stamp")

  foreach(target IN LISTS targets)
    _flatten_order_step(${step} "${targets}" ${target} ignored)
  endforeach()
  foreach(target IN LISTS targets)
    add_dependencies(${target} ${step})
  endforeach()
endfunction()

# Adds to the lists the sources that are surely compiled, and the files that must be made first.
function(_flatten_list_sources target originals_list generated_list)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  string(GENEX_STRIP "${sources}" sources)
  foreach(source IN LISTS sources)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${source_dir}")
    if(NOT EXISTS "${path}")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${binary_dir}")
    endif()
    get_source_file_property(is_header "${path}" TARGET_DIRECTORY ${target} HEADER_FILE_ONLY)
    get_source_file_property(is_generated "${path}" TARGET_DIRECTORY ${target} GENERATED)
    if(is_generated AND NOT source MATCHES "\\.o(bj)?$")
      list(APPEND ${generated_list} "${path}")
    endif()
    if(NOT is_header AND source MATCHES "\\.(cu|c|cc|cpp|cxx)$")
      list(APPEND ${originals_list} "${path}")
    endif()
  endforeach()
  set(${originals_list} "${${originals_list}}" PARENT_SCOPE)
  set(${generated_list} "${${generated_list}}" PARENT_SCOPE)
endfunction()

function(_flatten_redirect target mirror)
  # A launcher may be a generator expression only from CMake 3.25 on.
  get_target_property(tool Flatten::rewrite IMPORTED_LOCATION)
  if(NOT tool)
    set(tool $<TARGET_FILE:Flatten::rewrite>)
  endif()
  foreach(language C CXX CUDA)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
      "${tool}" "--compile-from=${mirror}" ${launcher})
  endforeach()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON UNITY_BUILD OFF)
  # Not target_link_libraries, whose two signatures cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Flatten::flatten)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
    $<LINK_ONLY:Flatten::flatten>)
endfunction()

# What a target depends on may generate its headers, so the step waits for that too, unless that in
# turn waits for the step. Says whether the target does.
function(_flatten_order_step step rewritten target waits_out)
  set(key "${step} is awaited by ${target}")
  get_property(is_known GLOBAL PROPERTY "${key}" SET)
  if(is_known)
    get_property(waits GLOBAL PROPERTY "${key}")
    set(${waits_out} ${waits} PARENT_SCOPE)
    return()
  endif()
  # Static libraries may link each other.
  set_property(GLOBAL PROPERTY "${key}" ON)
  set(waits OFF)
  if(target IN_LIST rewritten)
    set(waits ON)
  endif()
  set(needed "")
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES MANUALLY_ADDED_DEPENDENCIES)
    get_property(names TARGET ${target} PROPERTY ${property})
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${names}")
    list(APPEND needed ${names})
  endforeach()
  set(independent "")
  foreach(name IN LISTS needed)
    if(NOT TARGET ${name})
      continue()
    endif()
    get_target_property(aliased ${name} ALIASED_TARGET)
    if(aliased)
      set(name ${aliased})
    endif()
    _flatten_order_step(${step} "${rewritten}" ${name} other_waits)
    if(other_waits)
      set(waits ON)
    else()
      list(APPEND independent ${name})
    endif()
  endforeach()
  if(waits AND independent)
    add_dependencies(${step} ${independent})
  endif()
  set_property(GLOBAL PROPERTY "${key}" ${waits})
  set(${waits_out} ${waits} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
