brink_module(jobs
  SOURCES benchmark.cpp check.cpp input.cpp job.cpp session.cpp shared_blocks.cpp
          authoring/schema.cpp authoring/starters.cpp
          data/column_choice.cpp data/data_file.cpp data/data_source.cpp data/file_keys.cpp data/no_data_codes.cpp
          data/run_set.cpp data/sensor_places.cpp data/site_bounds.cpp data/sites.cpp data/summary_rows.cpp
          deliverables/buildings.cpp deliverables/comparison.cpp deliverables/harm.cpp
          deliverables/panel_histories.cpp deliverables/run_deliverables.cpp deliverables/site_answer.cpp
          deliverables/studied_buildings.cpp deliverables/wall_tables.cpp deliverables/wall_view.cpp
          emulate/emulate.cpp emulate/emulator_job.cpp emulate/predictions.cpp
          flow/blast_benchmark.cpp flow/case_file.cpp flow/case_grid.cpp flow/case_start.cpp flow/case_warnings.cpp
          flow/converge/converge.cpp flow/gas_blocks.cpp flow/grid_choice.cpp flow/output_block.cpp
          flow/flow_blocks.cpp flow/converge/grid_differences.cpp flow/restart.cpp flow/run.cpp flow/run_plan.cpp
          flow/run_summary.cpp flow/series_size.cpp flow/stored_case.cpp flow/time_estimate.cpp flow/units.cpp
          flow/site/solid_checks.cpp flow/site/solid_files.cpp flow/site/solids_block.cpp
          flow/site/gauges.cpp flow/site/source_blocks.cpp flow/site/stored_flow.cpp flow/site/stored_start.cpp
          flow/site/charge_tests.cpp flow/site/footprints.cpp flow/site/heights.cpp flow/site/layout.cpp
          flow/site/map_frame.cpp flow/site/terrain.cpp flow/site/traces.cpp flow/site/views.cpp
          regions/coverage.cpp regions/coverage_job.cpp regions/kriging_summary.cpp regions/model_keys.cpp
          regions/place_checks.cpp regions/regions.cpp regions/regions_job.cpp regions/site_regions.cpp regions/trend_terms.cpp
          study/case_members.cpp study/design.cpp study/grid_error_benchmark.cpp study/limits.cpp
          study/member_numbers.cpp study/members.cpp study/region_views.cpp study/scalar_summary.cpp
          study/site_limits.cpp
          study/study.cpp study/study_block.cpp study/study_sites.cpp study/table_members.cpp study/uncertain_block.cpp
  USES platform geometry solver emulator uq study bench io)
target_compile_definitions(brink_jobs PRIVATE BRINK_VERSION="${PROJECT_VERSION}")
