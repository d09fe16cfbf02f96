# CPack runs this on the staged files, before it makes the .deb of them.

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
execute_process(COMMAND gzip -9nf ${prefix}/share/man/man1/gpscope.1 COMMAND_ERROR_IS_FATAL ANY)

# CPack's own search would include the CUDA module, and so make CUDA a requirement.
set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${scratch}/debian/control "")
file(GLOB_RECURSE engine ${prefix}/libgpscope.so)
cmake_path(GET engine PARENT_PATH engine_folder)
execute_process(
  COMMAND dpkg-shlibdeps -O --ignore-missing-info -l${engine_folder} ${prefix}/bin/gpscope ${engine}
          ${engine_folder}/gpscope-readers.so
  WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_VARIABLE complaints RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev, failed (${failed}): ${complaints}")
endif()
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
