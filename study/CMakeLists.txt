brink_module(study
  SOURCES ensemble.cpp parameter_space.cpp study.cpp
          analyse/analysis.cpp analyse/field_regions.cpp analyse/gas_cells.cpp
          analyse/compression.cpp analyse/converged_regions.cpp analyse/grid_band.cpp analyse/scalars.cpp analyse/sensitivity.cpp analyse/validation.cpp
          collect/member_run.cpp collect/solver_members.cpp
  GPU_SOURCES loops.cu
  USES platform solver emulator uq
  LIBRARIES Boost::headers)
