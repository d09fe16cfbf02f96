cmake_minimum_required(VERSION 4.4)
project(example CXX)

find_package(gpscope 0.1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE gpscope::gpscope)
