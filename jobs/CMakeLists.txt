brink_module(jobs
  SOURCES benchmark.cpp check.cpp job.cpp session.cpp shared_blocks.cpp
          data/data_file.cpp data/data_source.cpp data/run_set.cpp data/sites.cpp
          emulate/emulate.cpp emulate/emulator_job.cpp emulate/predictions.cpp
          flow/case_file.cpp flow/case_start.cpp flow/converge.cpp flow/flow_blocks.cpp flow/restart.cpp
          flow/run.cpp flow/run_plan.cpp
          regions/coverage.cpp regions/kriging_summary.cpp regions/regions.cpp regions/regions_job.cpp
          regions/site_regions.cpp
          study/members.cpp study/study.cpp study/study_block.cpp
  USES platform solver emulator uq study bench io)
