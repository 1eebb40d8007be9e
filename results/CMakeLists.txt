brink_module(results
  SOURCES benchmark.cpp check.cpp commands.cpp datasets.cpp destination.cpp file_ledger.cpp folder_lock.cpp
          result_folder.cpp settings_text.cpp
          emulate/emulate.cpp emulate/emulate_report.cpp emulate/predictions.cpp
          flow/caveats.cpp flow/converge.cpp flow/row_log.cpp flow/run.cpp flow/saved_state.cpp flow/snapshot_writer.cpp
          flow/snapshots.cpp
          regions/coverage.cpp regions/kriging_report.cpp regions/regions.cpp regions/site_regions.cpp
          site/amplitudes.cpp site/compare.cpp site/figures.cpp site/run_site.cpp site/site_files.cpp
          site/study_site.cpp
          study/member_folder.cpp study/study.cpp study/study_report.cpp study/study_text.cpp
  USES platform io jobs
  LIBRARIES Boost::headers)
