brink_module(bench
  SOURCES ceilings.cpp overlap.cpp step.cpp weno.cpp
  GPU_SOURCES reconstructions.cu streams.cu
  USES platform reconstruction solver)
