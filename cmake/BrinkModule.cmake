# brink_module(NAME [SOURCES ...] [GPU_SOURCES ...] [USES modules...] [LIBRARIES ...])
#
# Declares the target brink_NAME. Its include path holds a link to its own folder and nothing else of the
# source tree, so including a module that is not listed under USES fails to compile. With BRINK_UNITY, the
# SOURCES are one translation unit, so their private names must differ.
function(brink_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;GPU_SOURCES;USES;LIBRARIES")
  set(target brink_${name})
  set(view ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)

  if(module_SOURCES)
    set(scope PUBLIC)
    add_library(${target} STATIC ${module_SOURCES})
    target_link_libraries(${target} PRIVATE ${module_LIBRARIES} fmt::fmt OpenMP::OpenMP_CXX)
    if(BRINK_WITH_CUDA AND module_GPU_SOURCES)
      target_sources(${target} PRIVATE ${module_GPU_SOURCES})
      set_source_files_properties(${module_GPU_SOURCES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  list(TRANSFORM module_USES PREPEND brink_)
  target_link_libraries(${target} ${scope} ${module_USES})
  target_include_directories(${target} ${scope} ${view} ${PROJECT_SOURCE_DIR}/include)
endfunction()
