brink_module(study
  SOURCES ensemble.cpp parameter_space.cpp study.cpp
          analyse/analysis.cpp analyse/field_regions.cpp analyse/gas_cells.cpp analyse/sensitivity.cpp analyse/validation.cpp
          collect/member_run.cpp collect/solver_members.cpp
  GPU_SOURCES loops.cu
  USES platform solver emulator uq
  LIBRARIES Boost::headers)
