find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# GCC 12 warns falsely of `"text" + std::string`.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

# Assertions stay on in every build: a broken invariant must stop the tool, not shape its output.
add_compile_options(-UNDEBUG)

# Every stage is a static library that includes its neighbours as "stage/File.h".
function(flatten_stage name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/tool)
  target_include_directories(${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${name} PUBLIC LLVM)
endfunction()

add_subdirectory(facts)
add_subdirectory(frontend)
add_subdirectory(analysis)
add_subdirectory(plan)
add_subdirectory(edit)
add_subdirectory(restate)
add_subdirectory(optimize)
add_subdirectory(rewrite)
add_subdirectory(check)
add_subdirectory(driver)
