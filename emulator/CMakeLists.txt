brink_module(emulator
  SOURCES cross_validation.cpp emulate.cpp emulate_fields.cpp field_emulator.cpp global_fit.cpp input_box.cpp
          intervals.cpp local_factor.cpp local_gp.cpp mspe.cpp neighbour_tree.cpp pooled_fit.cpp preprocess.cpp
          settings.cpp sites_cpu.cpp
  GPU_SOURCES sites_gpu.cu
  USES platform
  LIBRARIES Boost::headers)
