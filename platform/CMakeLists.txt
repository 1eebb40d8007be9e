brink_module(platform
  SOURCES field.cpp stop_point.cpp table.cpp tree.cpp
          device/devices.cpp device/gpu_survey.cpp device/host_memory.cpp device/queue.cpp device/thread_count.cpp
          linalg/blas.cpp linalg/blas_cpu.cpp linalg/half.cpp
          math/kd_order.cpp math/minimise.cpp math/nearest_points.cpp math/places_in_polygons.cpp
          mpi/communicator.cpp mpi/message_memory.cpp mpi/messages.cpp
  GPU_SOURCES device/build_probe.cu device/queue_gpu.cpp
              linalg/blas_gpu.cpp linalg/loops.cu
  LIBRARIES MPI::MPI_CXX PkgConfig::NLopt ${OPENBLAS_LIBRARY})
target_include_directories(brink_platform SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(brink_platform PUBLIC BRINK_WITH_CUDA=$<BOOL:${BRINK_WITH_CUDA}>)
if(BRINK_WITH_CUDA)
  target_link_libraries(brink_platform PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  # cuBLAS and cuSOLVER are opened at run time, from where they were at build time if they are still there.
  target_link_options(brink_platform INTERFACE "$<HOST_LINK:LINKER:-rpath,$<TARGET_FILE_DIR:CUDA::cublas>>")
endif()
