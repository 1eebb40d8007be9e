set(MPI_CXX_SKIP_MPICXX ON)
set(HDF5_PREFER_PARALLEL ON)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(HDF5 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "Brink needs the MPI build of HDF5 (libhdf5-openmpi-dev), and found a serial one")
endif()
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOImage IOXML IOXMLParser)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_LESS 9 OR fmt_VERSION VERSION_GREATER_EQUAL 13)
  message(FATAL_ERROR "Brink needs fmt 9 to 12, and found ${fmt_VERSION}. Name another with -Dfmt_DIR=DIR")
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MuParser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(NLopt REQUIRED IMPORTED_TARGET nlopt)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# NetCDF's own package files would put the serial HDF5's headers ahead of the parallel one's.
find_path(NETCDF_INCLUDE_DIR netcdf.h REQUIRED)
find_library(NETCDF_LIBRARY netcdf REQUIRED)
find_path(UDUNITS_INCLUDE_DIR udunits2.h PATH_SUFFIXES udunits2 REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)

# GDAL is opened at run time, under the name that the linker would have recorded.
find_path(GDAL_INCLUDE_DIR gdal.h PATH_SUFFIXES gdal REQUIRED)
find_library(GDAL_LIBRARY gdal REQUIRED)
file(REAL_PATH ${GDAL_LIBRARY} gdal_file)
string(REGEX MATCH "libgdal[.]so([.][0-9]+)?" BRINK_GDAL_SONAME ${gdal_file})

# The OpenMP build of OpenBLAS shares Brink's threads; the pthread build would compete with them.
find_library(OPENBLAS_LIBRARY openblas HINTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp REQUIRED)
