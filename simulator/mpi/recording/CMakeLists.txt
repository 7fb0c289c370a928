add_library(recording_format STATIC format.cpp)
target_include_directories(recording_format PUBLIC ${PROJECT_BINARY_DIR}/include/simulator_mpi)

# It is loaded as users' programs are, once for each rank.
meshmul_program_library(meshmul-replay replay/replay.cpp replay/calls.cpp format.cpp)
target_include_directories(meshmul-replay SYSTEM PRIVATE ${SIMGRID_INCLUDEDIR}/smpi)
target_compile_options(meshmul-replay PRIVATE -O1)
target_link_options(meshmul-replay PRIVATE LINKER:--strip-all)
target_link_libraries(meshmul-replay PRIVATE program_calls meshmul-counting)

if(OPEN_MPI_FOUND)
  file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/*.cpp)
  meshmul_program_library(meshmul-recorder ${recorder_sources})
  target_compile_definitions(meshmul-recorder PRIVATE OMPI_SKIP_MPICXX)
  target_compile_options(meshmul-recorder PRIVATE -O1)
  target_link_libraries(meshmul-recorder PRIVATE meshmul-counting PkgConfig::OPEN_MPI)
  meshmul_ship(python ${CMAKE_CURRENT_SOURCE_DIR}/python/meshmul.py)
  meshmul_ship(python/counting ${CMAKE_CURRENT_SOURCE_DIR}/python/counting/sitecustomize.py)
endif()
