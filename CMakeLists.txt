cmake_minimum_required(VERSION 3.25)
project(Brink VERSION 0.2.0 LANGUAGES C CXX)

option(BRINK_CUDA "Build the GPU code if a CUDA Toolkit is found" ON)
option(BRINK_TESTS "Build the tests" ON)
option(BRINK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BRINK_PORTABLE_GPU "Compile for every GPU from compute capability 8.0 to 12.0 that the toolkit knows" OFF)
option(BRINK_UNITY "Compile a module's sources together, which is faster from nothing but slower after an edit" ON)
option(BRINK_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BrinkCompilers)
include(BrinkDependencies)
include(BrinkModule)

foreach(module platform reconstruction geometry solver emulator uq study bench io jobs results app)
  add_subdirectory(${module})
endforeach()
include(BrinkInstall)

if(BRINK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
