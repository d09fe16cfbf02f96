# add_configure_test(NAME [OPTION...]): configures the project in a new directory, as a user's first build does.
function(add_configure_test name)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/${name}
    -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON ${ARGN})
endfunction()

add_configure_test(configure_without_test_dependencies
  -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON -DCMAKE_DISABLE_FIND_PACKAGE_Python=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_pybind11=ON -DCMAKE_DISABLE_FIND_PACKAGE_Qt6Test=ON)

# The mock of nvidia-smi prints MOCK_CAPABILITIES.
function(add_architecture_test name capabilities expected_message)
  add_configure_test(${name} -DGPSCOPE_PROGRAM=OFF -DCMAKE_PROGRAM_PATH=${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "MOCK_CAPABILITIES=${capabilities}" PASS_REGULAR_EXPRESSION ${expected_message})
endfunction()

add_architecture_test(configure_for_installed_gpus "8.6 6.1 12.0 8.6" "CUDA architectures: 86.120\n")
add_architecture_test(configure_without_gpu "" "no NVIDIA driver reports a supported GPU")
