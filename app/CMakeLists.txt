add_executable(gpscope
  bench_command.cpp compare_command.cpp devices_command.cpp fit_command.cpp fit_report.cpp generate_command.cpp
  inspect_command.cpp interrupts.cpp job.cpp main.cpp options.cpp output.cpp plot_command.cpp predict_command.cpp residuals.cpp
  saved_model.cpp shared_options.cpp suggest_command.cpp tune_command.cpp values.cpp window_command.cpp)
target_include_directories(gpscope PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gpscope PRIVATE GPSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpscope PRIVATE
  gpscope_engine gpscope_ui CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
gpscope_precompile(gpscope <nlohmann/json.hpp>)
add_dependencies(gpscope gpscope_readers)
if(TARGET gpscope_cuda)
  add_dependencies(gpscope gpscope_cuda)
endif()
