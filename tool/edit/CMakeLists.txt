flatten_stage(flatten_edit
  Copies.cpp
  DeadCode.cpp
  Declarations.cpp
  Draft.cpp
  Indices.cpp
  Initializers.cpp
  Memory.cpp
  Origins.cpp
  Render.cpp
  Spelling.cpp
  Statements.cpp
  Views.cpp
  text/Code.cpp
  text/Lines.cpp
  text/Patch.cpp
  text/Style.cpp)
target_link_libraries(flatten_edit PUBLIC flatten_plan PRIVATE clang-cpp)
