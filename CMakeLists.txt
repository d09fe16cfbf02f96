cmake_minimum_required(VERSION 4.4)
project(gpscope VERSION 0.1.0 DESCRIPTION "Exact Gaussian-process regression" LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "GPScope needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name a newer one in CXX, and remove ${PROJECT_BINARY_DIR}.")
endif()

option(GPSCOPE_CUDA "Build the CUDA back end, if CUDA 13 and a GPU to compile for are found" ON)
option(GPSCOPE_PORTABLE "Build for other machines: for every supported GPU, and with the C++ runtime linked in" OFF)
option(GPSCOPE_PROGRAM "Build the window and the commands, which need Qt" ON)
option(GPSCOPE_PYTHON "Build the Python module" OFF)
option(GPSCOPE_TESTS "Define the tests, which the target `tests` builds" OFF)
option(GPSCOPE_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
option(CMAKE_UNITY_BUILD "Compile several files at once, in under half the time" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE)
  # Checkouts share the cache through relative paths.
  set(CMAKE_CUDA_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  # ccache skips files with a precompiled header unless it is sloppy, and hashes the header's modification time
  # unless it knows that the compiler is GCC.
  string(REPLACE GNU gcc compiler_type ${CMAKE_CXX_COMPILER_ID})
  string(TOLOWER ${compiler_type} compiler_type)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_COMPILERTYPE=${compiler_type} CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CMAKE_CUDA_COMPILER_LAUNCHER})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-fno-semantic-interposition>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GPSCOPE_WARNINGS_AS_ERRORS})

# Each binary keeps its copy private, so it can share a process with the system's older libstdc++.
if(GPSCOPE_PORTABLE)
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/private_runtime.map)
endif()

include(cmake/Dependencies.cmake)
if(GPSCOPE_CUDA)
  include(cmake/Cuda.cmake)
endif()
include(cmake/Precompiled.cmake)
include(cmake/Layers.cmake)

add_subdirectory(engine)
if(GPSCOPE_PYTHON)
  add_subdirectory(app/python)
endif()
if(GPSCOPE_PROGRAM)
  add_subdirectory(ui)
  add_subdirectory(app)
  add_subdirectory(packaging)
endif()
if(GPSCOPE_PROGRAM AND GPSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
