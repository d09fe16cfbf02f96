include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(gpscope PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
install(TARGETS gpscope)
install(TARGETS gpscope_engine EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS gpscope_readers LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
if(TARGET gpscope_cuda)
  install(TARGETS gpscope_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpscope)
write_basic_package_version_file(gpscope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT library NAMESPACE gpscope:: FILE gpscope-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpscope-config-version.cmake DESTINATION ${package_folder})
install(FILES ../engine/gpscope/gpscope.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpscope)
install(FILES ../engine/core/errors.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpscope/core)

set(man_page ${CMAKE_CURRENT_BINARY_DIR}/gpscope.1)
add_custom_command(OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:gpscope> -DVERSION=${PROJECT_VERSION}
          -DDOCS=${CMAKE_INSTALL_DOCDIR} -DOUTPUT=${man_page} -P ${CMAKE_CURRENT_SOURCE_DIR}/linux/ManPage.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${man_page}
  DEPENDS gpscope linux/ManPage.cmake linux/gpscope.1.in VERBATIM)
add_custom_target(man_page ALL DEPENDS ${man_page})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES linux/gpscope.desktop DESTINATION ${share}/applications)
install(FILES linux/gpscope-mime.xml DESTINATION ${share}/mime/packages RENAME gpscope.xml)
install(FILES linux/org.gpscope.GPScope.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES linux/completion.bash DESTINATION ${share}/bash-completion/completions RENAME gpscope)
install(FILES ../resources/gpscope.png DESTINATION ${share}/icons/hicolor/256x256/apps)
install(FILES ../resources/gpscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

# A package is for other machines, so any other build delegates it to a portable one beside its own directory.
if(NOT GPSCOPE_PORTABLE)
  set(portable_directory ${PROJECT_BINARY_DIR}-portable)
  add_custom_target(package USES_TERMINAL VERBATIM
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${portable_directory} -G ${CMAKE_GENERATOR}
            -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DGPSCOPE_PORTABLE=ON -DGPSCOPE_CUDA=${GPSCOPE_CUDA}
            -DCPACK_OUTPUT_FILE_PREFIX=${PROJECT_BINARY_DIR}
    COMMAND ${CMAKE_COMMAND} --build ${portable_directory} --target package)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The GPScope authors")
set(CPACK_PACKAGE_DESCRIPTION "GPScope fits a Gaussian process to a table, and plots the prediction with its
uncertainty. It uses an NVIDIA GPU if driver 580 or later and CUDA 13's libraries are installed.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/linux/FinishDeb.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
include(CPack)
