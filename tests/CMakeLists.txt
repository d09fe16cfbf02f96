find_package(Catch2 REQUIRED)
include(Catch)
set(GPSCOPE_TEST_SECONDS 600 CACHE STRING "The timeout of one test")

add_library(gpscope_test_support STATIC
  app/program.cpp support/catch_runner.cpp support/device.cpp support/files.cpp support/fitted.cpp
  support/problems.cpp support/reference.cpp support/simulated_gpu.cpp)
target_include_directories(gpscope_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpscope_test_support PUBLIC
  Catch2::Catch2 gpscope_engine fmt::fmt nlohmann_json::nlohmann_json)
# Apart from these two, the tests' own code is never the slow part, and compiles much faster like this.
target_compile_options(gpscope_test_support PUBLIC -O0)
gpscope_own_options(-O2 support/reference.cpp support/simulated_gpu.cpp)
# It has to be the first to include Catch2.
set_source_files_properties(support/catch_runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(engine_tests
  support/main.cpp
  app/commands_test.cpp
  app/compare_test.cpp
  app/import_test.cpp
  app/memory_faults_test.cpp
  app/process_test.cpp
  app/refit_test.cpp
  app/saving_faults_test.cpp
  engine/backends/backends_test.cpp
  engine/backends/device_faults_test.cpp
  engine/backends/energy_test.cpp
  engine/baselines/baselines_test.cpp
  engine/choice/choice_test.cpp
  engine/core/core_test.cpp
  engine/core/output_file_test.cpp
  engine/covariance/kernel_test.cpp
  engine/data/categories_test.cpp
  engine/data/column_options_test.cpp
  engine/data/dataset_test.cpp
  engine/data/matching_test.cpp
  engine/data/row_selection_test.cpp
  engine/data/time_axis_test.cpp
  engine/gp/batches_test.cpp
  engine/gp/classes_test.cpp
  engine/gp/diagnostics_test.cpp
  engine/gp/extrapolation_test.cpp
  engine/gp/optimiser_test.cpp
  engine/gp/project_test.cpp
  engine/gp/published_test.cpp
  engine/gp/unaided_test.cpp
  engine/gpscope/library_test.cpp
  engine/import/biff_test.cpp
  engine/import/cells_test.cpp
  engine/import/formats_test.cpp
  engine/import/idx_test.cpp
  engine/import/mat_test.cpp
  engine/import/reader_test.cpp
  engine/import/rows_test.cpp
  engine/import/text_formats_test.cpp
  engine/import/workbook_test.cpp
  engine/runtime/flow_graph_test.cpp
  engine/runtime/residues_test.cpp
  engine/structured/structured_test.cpp
  engine/tiles/batch_solver_test.cpp
  engine/tiles/placement_test.cpp
  engine/tiles/refinement_test.cpp
  engine/tiles/residue_solver_test.cpp
  engine/tiles/tiled_solver_test.cpp
  engine/tuning/tuning_test.cpp)
target_link_libraries(engine_tests PRIVATE gpscope_test_support hwy::hwy ZLIB::ZLIB)
gpscope_precompile(engine_tests <support/catch.hpp>)

add_library(outdated_driver SHARED support/outdated_driver.cpp)
set_target_properties(outdated_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/outdated-driver)
add_dependencies(engine_tests gpscope outdated_driver)

function(add_engine_test name device filter)
  add_test(NAME ${name} COMMAND engine_tests ${filter} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT GPSCOPE_TEST_DEVICE=${device} SKIP_RETURN_CODE 77 TIMEOUT ${GPSCOPE_TEST_SECONDS})
endfunction()

# add_test_cases(TARGET PREFIX DEVICE FILTER): a test for each case. One that asserts nothing fails.
function(add_test_cases target prefix device filter)
  catch_discover_tests(${target} TEST_SPEC ${filter} TEST_PREFIX "${prefix}: " EXTRA_ARGS --warn NoAssertions
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES ENVIRONMENT GPSCOPE_TEST_DEVICE=${device} SKIP_RETURN_CODE 77 TIMEOUT ${GPSCOPE_TEST_SECONDS})
endfunction()

add_test_cases(engine_tests cpu cpu "~[.]")
add_test_cases(engine_tests simulated_gpu simulated "[solver],[int8],[team]")
add_engine_test(gpu gpu "[solver],[model],[int8],[team],[cuda]")
add_engine_test(lost_gpu gpu "[lost]")
add_engine_test(gpu_with_emulation_variables gpu "[solver]")
set_property(TEST gpu_with_emulation_variables APPEND PROPERTY ENVIRONMENT
  CUBLAS_EMULATE_DOUBLE_PRECISION=1 CUBLAS_EMULATION_STRATEGY=eager CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=20)
set_tests_properties(gpu PROPERTIES RUN_SERIAL ON)  # it fills the GPU's memory
add_engine_test(published_data cpu "[published]")

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(install PROPERTIES FIXTURES_SETUP prefix)
add_engine_test(installed_program cpu "[installed]")
set_tests_properties(installed_program PROPERTIES
  FIXTURES_REQUIRED prefix ENVIRONMENT_MODIFICATION GPSCOPE_TEST_PROGRAM=set:${prefix}/bin/gpscope)
add_test(NAME installed_package COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/package ${CMAKE_CURRENT_BINARY_DIR}/package
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                  -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
  --test-command example)
set_tests_properties(installed_package PROPERTIES FIXTURES_REQUIRED prefix)

add_custom_target(tests)
add_dependencies(tests engine_tests man_page)
if(GPSCOPE_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(configure)
add_subdirectory(ui)
add_subdirectory(bench)
add_subdirectory(fuzz)
