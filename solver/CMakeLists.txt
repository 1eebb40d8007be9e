brink_module(solver
  SOURCES accuracy.cpp boundaries.cpp decomposition.cpp fields.cpp given_states.cpp halo_exchange.cpp
          initial_state.cpp probes.cpp problem.cpp riemann.cpp simulation.cpp stage.cpp stepper.cpp
          instances/cpu_df.cpp instances/cpu_fp64.cpp instances/cpu_lossy.cpp instances/cpu_w32p64.cpp
  GPU_SOURCES loops.cu instances/gpu_df.cu instances/gpu_fp64.cu instances/gpu_lossy.cu instances/gpu_w32p64.cu
  USES platform reconstruction)

if(BRINK_SANITIZE)
  # This one check keeps the stencils' small arrays out of registers, which triples the time of every step.
  file(GLOB instances instances/*.cpp)
  set_source_files_properties(${instances} PROPERTIES COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
