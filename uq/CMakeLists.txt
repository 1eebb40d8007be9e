brink_module(uq
  SOURCES calibration.cpp covariance.cpp coverage.cpp fit.cpp geometry.cpp kriging.cpp likelihood.cpp model_checks.cpp
          problem.cpp regions.cpp scores.cpp screening.cpp simulation.cpp synthetic.cpp
          tile/cholesky.cpp tile/factorise.cpp tile/panel.cpp tile/precision_plan.cpp tile/survey.cpp
          tile/tile_matrix.cpp tile/trmm.cpp
  GPU_SOURCES loops.cu
  USES platform
  LIBRARIES Boost::headers)
