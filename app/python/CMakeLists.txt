find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 REQUIRED)

pybind11_add_module(gpscope_python NO_EXTRAS interruption.cpp module.cpp)
set_target_properties(gpscope_python PROPERTIES OUTPUT_NAME _engine INSTALL_RPATH $ORIGIN)
target_compile_definitions(gpscope_python PRIVATE GPSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpscope_python PRIVATE gpscope_engine)

# The package holds its own copy of the engine, and is no part of a plain `cmake --install`.
set(in_package DESTINATION gpscope COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS gpscope_python gpscope_engine LIBRARY ${in_package})
if(TARGET gpscope_cuda)
  install(TARGETS gpscope_cuda LIBRARY ${in_package})
  add_dependencies(gpscope_python gpscope_cuda)
endif()
install(DIRECTORY gpscope/ ${in_package} PATTERN __pycache__ EXCLUDE)
