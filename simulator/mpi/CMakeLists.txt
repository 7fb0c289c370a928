pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET GLOBAL libelf)
# The globs make a build notice packages that are installed later.
file(GLOB open_mpi_description CONFIGURE_DEPENDS /usr/lib/*/pkgconfig/ompi-c.pc)
pkg_check_modules(OPEN_MPI IMPORTED_TARGET GLOBAL ompi-c)
execute_process(COMMAND gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
cmake_path(GET gcc_folder FILENAME gcc_version)
set(MESHMUL_GCC_VERSION ${gcc_version} CACHE INTERNAL "Of the compiler for users' programs")
file(GLOB gcc_plugin_header CONFIGURE_DEPENDS ${gcc_folder}/plugin/include/gcc-plugin.h)

meshmul_layer(. USES simulator_simgrid PRIVATE PkgConfig::SIMGRID)
meshmul_layer(programs USES simulator_core PkgConfig::LIBELF)
meshmul_layer(recording)
meshmul_layer(counting FOREIGN SHARED meshmul-counting)
target_link_options(simulator_mpi_counting PRIVATE LINKER:-z,nodelete)

# The library calls its checks, and they read its state, so the two are one layer.
# In a unity build, g++ takes a coroutine's frame for a class in a header.
meshmul_layer(library OBJECT WITH checks programs/include HEADERS_OF simulator_mpi_counting
              USES simulator_mpi_programs PkgConfig::SIMGRID PkgConfig::XXHASH ${CMAKE_DL_LIBS}
              OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
meshmul_layer(calls SHARED meshmul PRIVATE simulator_mpi_library)
target_link_options(simulator_mpi_calls PRIVATE LINKER:--exclude-libs,ALL
                    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/calls/exports.map)
# These stand in for the C library's functions, so they are kept apart from the code that must reach the real ones.
set_source_files_properties(calls/process_calls.cpp calls/memory_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

meshmul_ship(mpi programs/meshmul.h)
meshmul_ship(mpi/include programs/include/mpi.h programs/include/meshmul_handles.h)
install(FILES programs/meshmul.h TYPE INCLUDE)
# `meshmul cc` links this into what it makes.
add_library(meshmul-start STATIC programs/started_alone.c)
target_compile_options(meshmul-start PRIVATE -fno-sanitize=all -fno-stack-protector)
meshmul_ship_for_mpi(meshmul-start meshmul-start)

# It is loaded as users' programs are, once for each rank, and so has its own copy of the format without sanitizers.
meshmul_layer(recording/replay FOREIGN SHARED meshmul-replay HEADERS_OF simulator_mpi_recording
              PRIVATE simulator_mpi_calls simulator_mpi_counting OPTIONS -O1 -isystem${SIMGRID_INCLUDEDIR}/smpi)
target_sources(simulator_mpi_recording_replay PRIVATE recording/format.cpp)
target_link_options(simulator_mpi_recording_replay PRIVATE LINKER:--strip-all)

if(OPEN_MPI_FOUND)
  target_compile_definitions(PkgConfig::OPEN_MPI INTERFACE OMPI_SKIP_MPICXX)
  meshmul_layer(recording/recorder FOREIGN SHARED meshmul-recorder HEADERS_OF simulator_mpi_recording
                PRIVATE simulator_mpi_counting PkgConfig::OPEN_MPI OPTIONS -O1)
  meshmul_ship(python recording/python/meshmul.py)
  meshmul_ship(python/counting recording/python/counting/sitecustomize.py)
endif()

if(gcc_plugin_header)
  set(plugin_options -O0 -fno-rtti -isystem${gcc_folder}/plugin/include)
  meshmul_layer(gcc FOREIGN OPTIONS ${plugin_options})
  meshmul_layer(counting/plugin FOREIGN SHARED meshmul-gcc HEADERS_OF simulator_mpi_counting
                PRIVATE simulator_mpi_gcc OPTIONS ${plugin_options})
  meshmul_layer(checks/plugin FOREIGN SHARED meshmul-gcc-buffers HEADERS_OF simulator_mpi_library
                PRIVATE simulator_mpi_gcc OPTIONS ${plugin_options})
endif()
