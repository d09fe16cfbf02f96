# cmake -DPROGRAM=... -DVERSION=... -DDOCS=... -DOUTPUT=... -P ManPage.cmake
#
# Writes the man page around the program's own --help, so that the two cannot differ.

function(append_help heading)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(help "${help}" PARENT_SCOPE)
  string(STRIP "${help}" help)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REGEX REPLACE "\n\n+" "\n.sp\n" help "${help}")
  set(OPTIONS "${OPTIONS}.SH ${heading}\n.nf\n${help}\n.fi\n" PARENT_SCOPE)
endfunction()

append_help("THE WINDOW")
string(REGEX REPLACE ".*\nCommands:" "" commands "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${commands}")
list(TRANSFORM commands STRIP)
foreach(command IN LISTS commands)
  string(TOUPPER "gpscope ${command}" heading)
  append_help(${heading} ${command})
endforeach()
string(STRIP "${OPTIONS}" OPTIONS)

configure_file(${CMAKE_CURRENT_LIST_DIR}/gpscope.1.in ${OUTPUT} @ONLY)
