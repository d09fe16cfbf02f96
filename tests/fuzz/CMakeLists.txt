# Each target links only the layers that it needs, and leaves the tests' framework out.
set(layers gpscope_core gpscope_covariance gpscope_data gpscope_import)
add_library(gpscope_fuzzed OBJECT ${PROJECT_SOURCE_DIR}/engine/gp/model.cpp ${PROJECT_SOURCE_DIR}/engine/gp/project.cpp)
target_include_directories(gpscope_fuzzed PUBLIC ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(gpscope_fuzzed PUBLIC fmt::fmt nlohmann_json::nlohmann_json)

add_custom_target(fuzzers)
foreach(name biff kernel npy project table)
  # Without libFuzzer they are only compiled, so that they are linted and cannot fall behind.
  add_library(fuzz_${name}_code OBJECT fuzz_${name}.cpp)
  target_link_libraries(fuzz_${name}_code PUBLIC gpscope_fuzzed)
  add_dependencies(tests fuzz_${name}_code)
  if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_code gpscope_fuzzed ${layers})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endif()
endforeach()
