find_package(EXPAT REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(importers REQUIRED IMPORTED_TARGET libmagic libzip)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET nlopt)  # Debian has two CMake packages of this name
if(GPSCOPE_PROGRAM)
  pkg_check_modules(module_importers REQUIRED IMPORTED_TARGET libgsf-1 matio)
  find_package(CLI11 REQUIRED)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Charts Svg Widgets)
endif()

# The pthread build, by its own folder: the serial build has the same name, and returns wrong results
# from concurrent calls. It is linked statically so that no other BLAS in the process can take its place.
find_library(OPENBLAS_ARCHIVE openblas-pthread/libopenblas.a REQUIRED)
find_path(OPENBLAS_HEADERS openblas-pthread/cblas.h REQUIRED)
add_library(OpenBLAS STATIC IMPORTED)
set_target_properties(OpenBLAS PROPERTIES
  IMPORTED_LOCATION ${OPENBLAS_ARCHIVE}
  INTERFACE_INCLUDE_DIRECTORIES ${OPENBLAS_HEADERS}/openblas-pthread
  INTERFACE_LINK_LIBRARIES Threads::Threads
  INTERFACE_LINK_OPTIONS LINKER:--exclude-libs,libopenblas.a)
