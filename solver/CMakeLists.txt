brink_module(solver
  SOURCES accuracy.cpp fields.cpp initial_state.cpp problem.cpp simulation.cpp stepper.cpp
          instances/cpu_df.cpp instances/cpu_fp64.cpp instances/cpu_w32p64.cpp
  GPU_SOURCES instances/gpu_df.cu instances/gpu_fp64.cu instances/gpu_w32p64.cu
  USES platform reconstruction)
