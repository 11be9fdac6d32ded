# GCC 12 warns falsely of `"text" + std::string`.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
# And of the strings in nested aggregates.
set_source_files_properties(driver/CompareTest.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Each folder is one GoogleTest program over the library of the same name.
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)

foreach(suite IN LISTS suites)
  if(suite STREQUAL runtime)
    set(libraries flatten_test_device flatten)
  elseif(FLATTEN_BUILD_TOOL)
    set(libraries flatten_${suite} flatten_frontend)
  else()
    continue()
  endif()
  set(sources ${all_sources})
  list(FILTER sources INCLUDE REGEX "^${suite}/")
  add_executable(${suite}-tests ${sources})
  target_link_libraries(${suite}-tests PRIVATE ${libraries} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${suite}-tests TEST_PREFIX ${suite}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)
endforeach()
