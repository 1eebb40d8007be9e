// The routines of cuBLAS and cuSOLVER that Brink calls. Loading those libraries takes longer than all the
// rest of the program's start, so they are opened only when a job first needs them.
#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <fmt/format.h>

#include "platform/shared_library.hpp"

namespace brink::gpu {

inline SharedLibrary toolkit_library(const char* name, int version) {
  return {fmt::format("{}.so.{}", name, version),
          "put the CUDA Toolkit's libraries on LD_LIBRARY_PATH, or run on the CPU"};
}

struct Cublas {
  SharedLibrary library = toolkit_library("libcublas", CUBLAS_VER_MAJOR);
  BRINK_ROUTINE(create, cublasCreate_v2);
  BRINK_ROUTINE(destroy, cublasDestroy_v2);
  BRINK_ROUTINE(set_stream, cublasSetStream_v2);
  BRINK_ROUTINE(set_math_mode, cublasSetMathMode);
  BRINK_ROUTINE(status_string, cublasGetStatusString);
  BRINK_ROUTINE(dgemm, cublasDgemm_v2_64);
  BRINK_ROUTINE(dsyrk, cublasDsyrk_v2_64);
  BRINK_ROUTINE(dtrsm, cublasDtrsm_v2_64);
  BRINK_ROUTINE(gemm_ex, cublasGemmEx_64);
};

struct Cusolver {
  SharedLibrary library = toolkit_library("libcusolver", CUSOLVER_VER_MAJOR);
  BRINK_ROUTINE(create, cusolverDnCreate);
  BRINK_ROUTINE(destroy, cusolverDnDestroy);
  BRINK_ROUTINE(set_stream, cusolverDnSetStream);
  BRINK_ROUTINE(potrf_buffer_size, cusolverDnXpotrf_bufferSize);
  BRINK_ROUTINE(potrf, cusolverDnXpotrf);
};

/// These two throw if the library cannot be loaded.
inline const Cublas& cublas() {
  static const Cublas routines;
  return routines;
}

inline const Cusolver& cusolver() {
  static const Cusolver routines;
  return routines;
}

}  // namespace brink::gpu
