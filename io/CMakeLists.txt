brink_module(io
  SOURCES csv.cpp csv_writer.cpp curve_plots.cpp document.cpp entry_keys.cpp entry_values.cpp files.cpp formula.cpp
          hdf5_reader.cpp hdf5_writer.cpp job.cpp netcdf.cpp netcdf_file.cpp png.cpp raster.cpp region_map.cpp
          report.cpp scope.cpp spelling.cpp table_layout.cpp table_text.cpp triangle_plot.cpp vtk.cpp vtk_index.cpp
          vtk_reader.cpp yaml_tree.cpp
  USES platform
  LIBRARIES PkgConfig::MuParser PkgConfig::YamlCpp HDF5::HDF5 hdf5::hdf5_hl MPI::MPI_CXX ${VTK_LIBRARIES}
            ${NETCDF_LIBRARY})
target_include_directories(brink_io SYSTEM PUBLIC ${NETCDF_INCLUDE_DIR})
target_link_libraries(brink_io PUBLIC nlohmann_json::nlohmann_json)
