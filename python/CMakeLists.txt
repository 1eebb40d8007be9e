option(BRINK_CARRY_LIBRARIES "Put what auditwheel cannot into the Python package: MPI, and the list of units" OFF)

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The module and the program share one libbrink, so that a wheel holds the GPU code once.
block()
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)  # for nanobind's own sources
  nanobind_add_module(brink_python NB_SUPPRESS_WARNINGS NB_DOMAIN brink bindings/conversions.cpp bindings/module.cpp)
endblock()
set_target_properties(brink_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ${BRINK_UNITY}
                                              COMPILE_WARNING_AS_ERROR ${BRINK_WARNINGS_AS_ERRORS})
target_include_directories(brink_python PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(brink_python PRIVATE brink_library)

add_executable(brink_thin $<TARGET_OBJECTS:brink> $<TARGET_OBJECTS:brink_app>)
add_dependencies(brink_thin brink)
target_link_libraries(brink_thin PRIVATE brink_library fmt::fmt MPI::MPI_CXX OpenMP::OpenMP_CXX)
set_target_properties(brink_python brink_thin PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)

list(REMOVE_ITEM BRINK_SYSTEM_PACKAGES python3-dev)
list(JOIN BRINK_SYSTEM_PACKAGES " " packages)
file(CONFIGURE OUTPUT system-packages.txt CONTENT "${packages}")

set(only_when_asked COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS brink_python brink_thin DESTINATION brink ${only_when_asked})
# A wheel cannot hold the links that lead from a library's short name to its file.
install(FILES $<TARGET_FILE:brink_library> RENAME $<TARGET_SONAME_FILE_NAME:brink_library> DESTINATION brink
        ${only_when_asked})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/system-packages.txt DESTINATION brink ${only_when_asked})
install(DIRECTORY brink DESTINATION . ${only_when_asked} PATTERN __pycache__ EXCLUDE)
install(FILES _brink_native.py DESTINATION . ${only_when_asked})

if(BRINK_CARRY_LIBRARIES)
  list(GET MPI_C_LIBRARIES 0 mpi_library)
  file(REAL_PATH ${mpi_library} mpi_file)
  string(REGEX MATCH "libmpi[.]so[.][0-9]+" mpi_soname ${mpi_file})
  install(FILES ${mpi_file} RENAME ${mpi_soname} DESTINATION brink/spare ${only_when_asked})
  find_path(UDUNITS_DATA_DIR udunits2.xml PATH_SUFFIXES share/xml/udunits share/udunits REQUIRED)
  install(DIRECTORY ${UDUNITS_DATA_DIR}/ DESTINATION brink/units ${only_when_asked})
endif()
