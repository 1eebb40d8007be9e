brink_module(app
  SOURCES command_line.cpp commands.cpp mpi_runtime.cpp own_command.cpp progress.cpp signals.cpp terminal.cpp
  USES platform io jobs results
  LIBRARIES CLI11::CLI11 MPI::MPI_CXX)

add_executable(brink main.cpp)
target_link_libraries(brink PRIVATE brink_app)
