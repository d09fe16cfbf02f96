gpscope_layer(core LIBRARIES hwy::hwy hwy::hwy_contrib TBB::tbb ${CMAKE_DL_LIBS}
  SOURCES control_groups.cpp files.cpp host_memory.cpp matrix.cpp modules.cpp output_file.cpp parallel.cpp sorting.cpp
          statistics.cpp text.cpp)

gpscope_layer(covariance USES core
  SOURCES binding.cpp compiled_kernel.cpp kernel.cpp parser.cpp scanner.cpp)

gpscope_layer(runtime USES covariance LIBRARIES TBB::tbb
  SOURCES backend.cpp dispatcher.cpp flow_graph.cpp host_run.cpp memory_demand.cpp monitor.cpp operation.cpp
          repeated_graph.cpp residues.cpp schedule.cpp stream_dispatcher.cpp task_graph.cpp team.cpp trace.cpp
          workers.cpp)

set(simd_sources
  cpu/simd_algebra.cpp cpu/simd_covariance.cpp cpu/simd_network.cpp cpu/simd_probes.cpp cpu/simd_product.cpp)
gpscope_own_options("-O3;-fno-trapping-math" backends/cpu/operations.cpp)
gpscope_layer(backends USES runtime LIBRARIES hwy::hwy OpenBLAS TBB::tbb ${CMAKE_DL_LIBS}
  SOURCES devices.cpp energy.cpp cpu/cpu_backend.cpp cpu/cpu_helper.cpp cpu/cpu_probes.cpp cpu/openblas.cpp cpu/operations.cpp
          ${simd_sources})
list(TRANSFORM simd_sources PREPEND backends/)
gpscope_own_options("-O3;-ffp-contract=fast" ${simd_sources})
set_source_files_properties(${simd_sources} PROPERTIES
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")

gpscope_layer(tiles USES runtime LIBRARIES TBB::tbb
  SOURCES algorithms.cpp batch_solver.cpp memory_plan.cpp placer.cpp refinement.cpp replicas.cpp residue_matrix.cpp
          scaled_points.cpp step_tasks.cpp storage.cpp task_list.cpp tile_matrix.cpp tiled_solver.cpp tiling.cpp
          work_share.cpp workspace.cpp)

gpscope_layer(structured USES tiles
  SOURCES basis.cpp candidate_rows.cpp feature_pass.cpp host_algebra.cpp low_rank_fit.cpp low_rank_prediction.cpp
          low_rank_solver.cpp markov_model.cpp sorted_rows.cpp state_space_solver.cpp)
gpscope_own_options(-O3 structured/state_space_solver.cpp)

gpscope_layer(choice USES backends structured LIBRARIES nlohmann_json::nlohmann_json ZLIB::ZLIB
  SOURCES auto_solver.cpp chooser.cpp costs.cpp features.cpp ranking.cpp solver_pool.cpp tuning.cpp tuning_store.cpp
          variant.cpp)

gpscope_layer(data USES core LIBRARIES TBB::tbb
  SOURCES column_choice.cpp column_codes.cpp csv_writer.cpp dataset.cpp dates.cpp generators.cpp hold_out.cpp
          import_options.cpp inputs.cpp inspection.cpp matching.cpp missing_codes.cpp npy.cpp observations.cpp
          remedies.cpp repeats.cpp spring_chain.cpp table.cpp time_axis.cpp uncertainty_columns.cpp variables.cpp)

gpscope_layer(import USES data LIBRARIES EXPAT::EXPAT FastFloat::fast_float PkgConfig::importers TBB::tbb ZLIB::ZLIB
  SOURCES arff.cpp array_reader.cpp assembly.cpp biff_reader.cpp blocks.cpp cell_errors.cpp cell_formats.cpp
          column_cells.cpp comments.cpp conventions.cpp converted_text.cpp delimited.cpp footer.cpp geoeas.cpp
          head.cpp header_rows.cpp idx_reader.cpp labview.cpp layout.cpp mat_reader.cpp names.cpp npy_reader.cpp
          numbers.cpp read_request.cpp reader.cpp reader_module.cpp records.cpp row_matcher.cpp row_pipeline.cpp
          row_shape.cpp rows.cpp separator.cpp sheet_grid.cpp source.cpp spaces.cpp string_decoder.cpp
          summary_rows.cpp tally.cpp text_stream.cpp workbook.cpp written_dates.cpp xls.cpp xlsx.cpp zipped_xml.cpp)
gpscope_own_options(-O3 import/numbers.cpp import/text_stream.cpp)

gpscope_layer(gp USES choice data LIBRARIES PkgConfig::nlopt nlohmann_json::nlohmann_json ZLIB::ZLIB
  SOURCES adam.cpp benchmark.cpp class_validation.cpp classifier.cpp diagnostics.cpp extrapolation.cpp findings.cpp
          fit.cpp folds.cpp lbfgs.cpp likelihood_map.cpp model.cpp multistart.cpp periodogram.cpp prediction.cpp
          project.cpp regressor.cpp sampling.cpp scales.cpp search_space.cpp starts.cpp subset.cpp suggestions.cpp)

# GCC takes the files of a group for headers, and so warns of members whose types have internal linkage.
foreach(layer tiles gp)
  target_compile_options(gpscope_${layer} PRIVATE -Wno-subobject-linkage)
endforeach()

gpscope_layer(documents USES gp import
  SOURCES data_files.cpp)

gpscope_layer(tuning USES gp
  SOURCES comparison.cpp probes.cpp sweeps.cpp trials.cpp tuner.cpp)

gpscope_layer(baselines USES gp
  SOURCES baseline.cpp contest.cpp network.cpp standardiser.cpp standings.cpp)

gpscope_layer(gpscope USES gp
  SOURCES arrays.cpp gpscope.cpp)

add_library(gpscope_engine SHARED)
set_target_properties(gpscope_engine PROPERTIES OUTPUT_NAME gpscope EXPORT_NAME gpscope)
target_compile_features(gpscope_engine INTERFACE cxx_std_20)
target_include_directories(gpscope_engine INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(gpscope_engine PRIVATE
  gpscope_core gpscope_covariance gpscope_runtime gpscope_backends gpscope_tiles gpscope_structured gpscope_choice
  gpscope_data gpscope_gp gpscope_gpscope)
# The public API needs none of these, so a wheel is free of them and of the file formats' libraries.
if(GPSCOPE_PROGRAM)
  target_link_libraries(gpscope_engine PRIVATE gpscope_import gpscope_documents gpscope_tuning gpscope_baselines)
endif()

if(GPSCOPE_PROGRAM)
  add_library(gpscope_readers MODULE
    import/module/compound_file.cpp import/module/mat5_validator.cpp import/module/matio_file.cpp
    import/module/module.cpp)
  set_target_properties(gpscope_readers PROPERTIES PREFIX "" OUTPUT_NAME gpscope-readers INSTALL_RPATH $ORIGIN)
  target_link_libraries(gpscope_readers PRIVATE gpscope_engine fmt::fmt PkgConfig::module_importers ZLIB::ZLIB)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_library(gpscope_cuda MODULE
    backends/cuda/cuda_backend.cpp backends/cuda/cuda_probes.cu backends/cuda/cuda_streams.cpp
    backends/cuda/kernels.cu backends/cuda/integer_products.cpp backends/cuda/lane.cpp backends/cuda/module.cpp
    backends/cuda/network_kernels.cu backends/cuda/residue_kernels.cu backends/cuda/tile_kernels.cu)
  set_target_properties(gpscope_cuda PROPERTIES
    PREFIX "" OUTPUT_NAME gpscope-cuda INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD OFF)
  target_compile_options(gpscope_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  target_link_libraries(gpscope_cuda PRIVATE
    gpscope_engine CUDA::cublas CUDA::cublasLt CUDA::cusolver CUDA::cudart_static)
endif()
