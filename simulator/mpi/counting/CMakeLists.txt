# These are loaded into the compiler and into users' programs, which have no sanitizers.
function(meshmul_program_library name)
  add_library(${name} SHARED ${ARGN})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${MESHMUL_RESOURCES}/mpi INSTALL_RPATH $ORIGIN
                                           BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${name} DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/mpi)
  set_property(GLOBAL APPEND PROPERTY MESHMUL_PROGRAM_LIBRARIES ${name})
endfunction()

meshmul_program_library(meshmul-counting blas.cpp counters.cpp numpy.cpp sorting.cpp)
target_link_options(meshmul-counting PRIVATE LINKER:-z,nodelete)

# The glob makes a build notice headers that are installed later.
execute_process(COMMAND gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
file(GLOB gcc_plugin_header CONFIGURE_DEPENDS ${gcc_folder}/plugin/include/gcc-plugin.h)
cmake_path(GET gcc_folder FILENAME gcc_version)
set(MESHMUL_GCC_VERSION ${gcc_version} CACHE INTERNAL "Of the compiler for users' programs")
if(gcc_plugin_header)
  meshmul_program_library(meshmul-gcc plugin.cpp callees.cpp data_flow.cpp given_elements.cpp operations.cpp
                          runtime_calls.cpp uncounted_work.cpp)
  # It asks the counting library which routines are known.
  add_dependencies(meshmul-gcc meshmul-counting)
  meshmul_program_library(meshmul-gcc-buffers ../checks/plugin/plugin.cpp runtime_calls.cpp)
  foreach(plugin meshmul-gcc meshmul-gcc-buffers)
    target_include_directories(${plugin} SYSTEM PRIVATE ${gcc_folder}/plugin/include)
    target_compile_options(${plugin} PRIVATE -fno-rtti -O0)
  endforeach()
endif()
