// The routines of cuBLAS and cuSOLVER that Brink calls. Loading those libraries takes longer than all the
// rest of the program's start, so they are opened only when a job first needs them.
#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

namespace brink::gpu {

class SharedLibrary {
 public:
  /// It stays open until the process ends.
  SharedLibrary(const char* name, int version)
      : handle_(checked(dlopen(fmt::format("{}.so.{}", name, version).c_str(), RTLD_LAZY | RTLD_LOCAL))) {}

  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle_, symbol)));
  }

 private:
  static void* checked(void* found) {
    if (found != nullptr) return found;
    throw std::runtime_error(
        fmt::format("{}; put the CUDA Toolkit's libraries on LD_LIBRARY_PATH, or run on the CPU", dlerror()));
  }

  void* handle_;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are names.
#define BRINK_ROUTINE(member, symbol) decltype(symbol)* member = library.find<decltype(symbol)>(#symbol)

struct Cublas {
  SharedLibrary library{"libcublas", CUBLAS_VER_MAJOR};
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
  SharedLibrary library{"libcusolver", CUSOLVER_VER_MAJOR};
  BRINK_ROUTINE(create, cusolverDnCreate);
  BRINK_ROUTINE(destroy, cusolverDnDestroy);
  BRINK_ROUTINE(set_stream, cusolverDnSetStream);
  BRINK_ROUTINE(potrf_buffer_size, cusolverDnXpotrf_bufferSize);
  BRINK_ROUTINE(potrf, cusolverDnXpotrf);
};

#undef BRINK_ROUTINE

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
