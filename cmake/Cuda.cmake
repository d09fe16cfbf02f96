# Enables CUDA where it can be compiled and there is a GPU to compile for. Anywhere else, the build goes on without
# that back end. CMAKE_CUDA_ARCHITECTURES overrides the choice of GPUs.

# Sets `result` to the supported architectures that the driver reports, such as "86;90".
function(find_installed_architectures result)
  find_program(nvidia_smi nvidia-smi HINTS /usr/lib/wsl/lib NO_CACHE)
  execute_process(COMMAND ${nvidia_smi} --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE output ERROR_QUIET)
  string(REGEX MATCHALL "[^\n]+" lines "${output}")
  set(architectures "")
  foreach(capability IN LISTS lines)
    if(capability MATCHES "^([0-9]+)[.]([0-9])$")
      list(APPEND architectures ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
  endforeach()
  list(FILTER architectures EXCLUDE REGEX "^([1-6].|7[0-4])$")  # CUDA 13 starts at 7.5
  list(REMOVE_DUPLICATES architectures)
  set(${result} "${architectures}" PARENT_SCOPE)
endfunction()

if(NOT CMAKE_CUDA_ARCHITECTURES AND GPSCOPE_PORTABLE)
  # Turing, Ampere with Ada, Hopper, and Blackwell's two families. Newer GPUs compile the last one's PTX.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  find_installed_architectures(CMAKE_CUDA_ARCHITECTURES)
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  message(STATUS "Building without the CUDA back end: no NVIDIA driver reports a supported GPU")
  return()
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

find_program(CMAKE_CUDA_COMPILER nvcc HINTS /usr/local/cuda/bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without the CUDA back end: nvcc was not found")
  return()
endif()

find_package(CUDAToolkit 13)
if(NOT CUDAToolkit_FOUND)
  message(WARNING "Building without the CUDA back end: ${CMAKE_CUDA_COMPILER} is no complete CUDA 13 or later.")
  return()
endif()

function(check_host_compiler result compiler)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${compiler} -x cu -E /dev/null
    OUTPUT_QUIET ERROR_QUIET RESULT_VARIABLE refused)
  if(refused)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# nvcc refuses any GCC that is newer than itself, so the .cu files get the newest one that it takes.
if(NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12
    VALIDATOR check_host_compiler)
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    message(WARNING "Building without the CUDA back end: ${CMAKE_CUDA_COMPILER} supports no GCC that was found. "
                    "Install one that it does, such as g++-15, or name it in CUDAHOSTCXX.")
    return()
  endif()
endif()

set(CMAKE_CUDA_STANDARD 20)  # nvcc has C++23 only from 13.3 on
enable_language(CUDA)
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX /gcc/)  # or the older libstdc++ would be linked
