brink_module(uq
  SOURCES calibration.cpp covariance.cpp kriging.cpp problem.cpp regions.cpp simulation.cpp
          tile/cholesky.cpp
  GPU_SOURCES loops.cu
  USES platform
  LIBRARIES Boost::headers)
