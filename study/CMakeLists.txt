brink_module(study
  SOURCES ensemble.cpp field_regions.cpp parameter_space.cpp sensitivity.cpp study.cpp validation.cpp
  GPU_SOURCES loops.cu
  USES platform solver emulator uq
  LIBRARIES Boost::headers)
