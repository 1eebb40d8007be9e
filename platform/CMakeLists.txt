brink_module(platform
  SOURCES blas.cpp blas_cpu.cpp communicator.cpp devices.cpp field.cpp half.cpp kd_order.cpp messages.cpp
          minimise.cpp mpi_runtime.cpp queue.cpp table.cpp
  GPU_SOURCES blas_gpu.cpp queue_gpu.cpp
  LIBRARIES MPI::MPI_CXX PkgConfig::NLopt ${OPENBLAS_LIBRARY})
target_include_directories(brink_platform SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(brink_platform PUBLIC BRINK_WITH_CUDA=$<BOOL:${BRINK_WITH_CUDA}>)
if(BRINK_WITH_CUDA)
  target_link_libraries(brink_platform PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cusolver)
endif()
