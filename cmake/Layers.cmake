# gpscope_layer(NAME SOURCES files... [USES layers...] [LIBRARIES targets...])
#
# Compiles the folder NAME. Its headers are reachable only through an include folder of their own, so a
# layer that includes a header of one that it does not use fails to build.
function(gpscope_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;LIBRARIES")
  set(includes ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${includes})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${includes}/${name} SYMBOLIC)

  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  list(TRANSFORM layer_USES PREPEND gpscope_)
  add_library(gpscope_${name} OBJECT EXCLUDE_FROM_ALL ${layer_SOURCES})
  target_include_directories(gpscope_${name} PUBLIC ${includes})
  target_link_libraries(gpscope_${name} PUBLIC ${layer_USES} PRIVATE fmt::fmt ${layer_LIBRARIES})
  target_precompile_headers(gpscope_${name} REUSE_FROM gpscope_precompiled)
endfunction()
