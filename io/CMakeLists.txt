brink_module(io
  SOURCES files.cpp spelling.cpp
          config/document.cpp config/entry_keys.cpp config/entry_values.cpp config/job_reader.cpp
          config/json.cpp config/yaml_tree.cpp
          expression/formula.cpp expression/scope.cpp
          grid/hdf5_reader.cpp grid/hdf5_writer.cpp grid/netcdf.cpp grid/netcdf_file.cpp grid/raster.cpp
          grid/vtk.cpp grid/vtk_index.cpp grid/vtk_reader.cpp
          plot/curve_plots.cpp plot/png.cpp plot/region_map.cpp plot/report.cpp plot/triangle_plot.cpp
          table/csv_writer.cpp table/input_table.cpp table/layout.cpp table/text.cpp
  USES platform
  LIBRARIES PkgConfig::MuParser PkgConfig::YamlCpp HDF5::HDF5 hdf5::hdf5_hl MPI::MPI_CXX ${VTK_LIBRARIES}
            ${NETCDF_LIBRARY} nlohmann_json::nlohmann_json)
target_include_directories(brink_io SYSTEM PUBLIC ${NETCDF_INCLUDE_DIR})
