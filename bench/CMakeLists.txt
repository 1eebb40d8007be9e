brink_module(bench
  SOURCES ceilings.cpp emulator.cpp emulator_baseline.cpp overlap.cpp regions.cpp peaks.cpp statistics.cpp
          step.cpp tiles.cpp weno.cpp
  GPU_SOURCES reconstructions.cu streams.cu
  USES platform reconstruction geometry solver emulator uq study)
