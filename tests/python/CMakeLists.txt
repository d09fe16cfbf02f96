# The tests import the package as a wheel would hold it.
find_package(Python REQUIRED)
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
add_test(NAME install_python COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${site})
set_tests_properties(install_python PROPERTIES FIXTURES_SETUP site)
add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES FIXTURES_REQUIRED site TIMEOUT 600
  ENVIRONMENT "PYTHONPATH=${site};GPSCOPE_TEST_PROGRAM=$<TARGET_FILE:gpscope>")
add_dependencies(tests gpscope_python)
