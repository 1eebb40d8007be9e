brink_module(emulator
  SOURCES emulate.cpp global_fit.cpp local_gp.cpp settings.cpp sites_cpu.cpp
  GPU_SOURCES sites_gpu.cu
  USES platform
  LIBRARIES Boost::headers PkgConfig::NLopt)
