brink_module(io
  SOURCES csv.cpp csv_writer.cpp document.cpp expression.cpp files.cpp hdf5_reader.cpp hdf5_writer.cpp job.cpp line_plot.cpp log_plot.cpp netcdf.cpp
          netcdf_file.cpp raster.cpp region_map.cpp report.cpp spelling.cpp table_layout.cpp table_text.cpp
          vtk.cpp vtk_index.cpp vtk_reader.cpp yaml_tree.cpp
  USES platform
  LIBRARIES PkgConfig::MuParser PkgConfig::YamlCpp HDF5::HDF5 hdf5::hdf5_hl MPI::MPI_CXX ${VTK_LIBRARIES}
            ${NETCDF_LIBRARY})
target_include_directories(brink_io SYSTEM PUBLIC ${NETCDF_INCLUDE_DIR})
target_link_libraries(brink_io PUBLIC nlohmann_json::nlohmann_json)
