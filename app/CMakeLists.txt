brink_module(app
  SOURCES case_file.cpp case_start.cpp command_line.cpp data_source.cpp emulator_job.cpp flow_blocks.cpp invocation.cpp
          kriging_results.cpp member_folder.cpp output_folder.cpp predictions.cpp probe_log.cpp progress.cpp
          region_results.cpp regions_job.cpp restart.cpp run_set.cpp shared_blocks.cpp signals.cpp sites.cpp
          snapshots.cpp study_block.cpp study_report.cpp
          commands/bench.cpp commands/check.cpp commands/converge.cpp commands/coverage.cpp commands/emulate.cpp
          commands/regions.cpp commands/run.cpp commands/study.cpp
  USES platform solver emulator uq study bench io
  LIBRARIES Boost::headers CLI11::CLI11)
target_compile_definitions(brink_app PRIVATE BRINK_VERSION="${PROJECT_VERSION}")

add_executable(brink main.cpp)
target_link_libraries(brink PRIVATE brink_app)
