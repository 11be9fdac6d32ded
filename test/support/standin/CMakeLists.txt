# A replacement for the CUDA runtime library that runs kernels on the CPU. Never installed.
add_library(standin SHARED
  api/Allocation.cpp api/Driver.cpp api/Graph.cpp api/Launch.cpp api/Management.cpp
  api/PerThread.cpp api/Stream.cpp api/Transfer.cpp
  device/Device.cpp device/Memory.cpp device/Queue.cpp device/Streams.cpp
  ptx/Decoder.cpp ptx/Interpreter.cpp ptx/Library.cpp ptx/Operations.cpp ptx/Parser.cpp
  ptx/Thread.cpp ptx/Tokens.cpp)
target_include_directories(standin PRIVATE . INTERFACE ..)
target_include_directories(standin SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(standin INTERFACE FLATTEN_STANDIN)
# Calls within the library stay within it, and can be inlined.
target_compile_options(standin PRIVATE -frounding-math -fno-semantic-interposition)
target_link_options(standin PRIVATE LINKER:-Bsymbolic-functions)
# It must supply the CUDA symbols even to libraries that follow it on the link line.
target_link_options(standin INTERFACE LINKER:--no-as-needed)
set_target_properties(standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
