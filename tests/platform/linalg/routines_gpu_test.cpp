#if BRINK_WITH_CUDA
#include "platform/linalg/routines_gpu.hpp"

#include "errors.hpp"

namespace brink::testing {
namespace {

TEST(CudaLibraries, LoadOnFirstUseWithEveryRoutine) {
  EXPECT_THAT(gpu::cublas().status_string(CUBLAS_STATUS_SUCCESS), HasSubstr("success"));
  EXPECT_NE(gpu::cusolver().potrf, nullptr);
  EXPECT_THAT(error_of<std::runtime_error>([] { return gpu::toolkit_library("libcublas", 1); }),
              AllOf(HasSubstr("libcublas.so.1"), HasSubstr("LD_LIBRARY_PATH")));
}

}  // namespace
}  // namespace brink::testing
#endif
