find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(gpscope_ui_driver STATIC driver.cpp)
target_link_libraries(gpscope_ui_driver PUBLIC gpscope_ui PRIVATE Qt6::Test Qt6::Widgets)
target_compile_options(gpscope_ui_driver PRIVATE -O0)
set_target_properties(gpscope_ui_driver PROPERTIES UNITY_BUILD OFF)

add_executable(ui_tests
  classes_test.cpp explore_test.cpp exports_test.cpp files_test.cpp habits_test.cpp import_test.cpp likelihood_test.cpp main.cpp
  model_test.cpp plot_test.cpp
  soak_test.cpp state_test.cpp stories_test.cpp)
add_dependencies(ui_tests gpscope)
target_link_libraries(ui_tests PRIVATE gpscope_test_support gpscope_ui_driver)
gpscope_precompile(ui_tests <support/catch.hpp>)
add_test_cases(ui_tests window cpu "~[.]")

foreach(name window_bench window_tour)
  add_executable(${name} ../bench/${name}.cpp)
  target_link_libraries(${name} PRIVATE gpscope_ui_driver fmt::fmt Qt6::Widgets)
endforeach()

add_dependencies(tests ui_tests window_bench window_tour)
