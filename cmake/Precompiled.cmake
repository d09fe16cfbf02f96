# Parsing the common headers once saves about a seventh of the build and a third of the lint.

# gpscope_precompile(TARGET [HEADER...]): the common standard headers and fmt, then those that are named.
function(gpscope_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <numbers>
    <numeric> <optional> <ranges> <set> <span> <string> <thread> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

# For REUSE_FROM. GCC shares a precompiled header only with files that have all the definitions it was made with.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(gpscope_precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(gpscope_precompiled PRIVATE fmt::fmt)
gpscope_precompile(gpscope_precompiled)

# gpscope_own_options(OPTIONS FILE...): a header that was precompiled with other options would not follow these.
# CMake also keeps such files out of its groups, so what is inlined in them does not depend on other files.
function(gpscope_own_options options)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
