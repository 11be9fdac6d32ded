flatten_stage(flatten_analysis
  Effects.cpp Expressions.cpp Levels.cpp Library.cpp Loops.cpp Polynomial.cpp Sites.cpp Values.cpp)
target_sources(flatten_analysis PRIVATE Launches.cpp Pressure.cpp Visibility.cpp)
target_link_libraries(flatten_analysis PUBLIC flatten_facts)
