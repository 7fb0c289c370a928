# SimGrid's library exports the MPI symbols, so MpiProcessor is compiled once for SMPI and once for a real MPI.
file(GLOB sources CONFIGURE_DEPENDS smpi/*.cpp)
add_library(smpi_engine STATIC mpi_processor.cpp ${sources})
target_link_libraries(smpi_engine PUBLIC s4u_engine PRIVATE PkgConfig::SIMGRID)

pkg_check_modules(OPEN_MPI IMPORTED_TARGET GLOBAL ompi-c)
if(OPEN_MPI_FOUND)
  add_library(mpi_engine STATIC mpi_processor.cpp)
  target_compile_definitions(mpi_engine PUBLIC MESHMUL_REAL_MPI OMPI_SKIP_MPICXX)
  target_link_libraries(mpi_engine PUBLIC simulator PkgConfig::OPEN_MPI)
endif()

# Stands between a user's program and SimGrid, under the name in programs/hosting.hpp.
file(GLOB sources CONFIGURE_DEPENDS programs/*_calls.cpp)
add_library(program_calls SHARED ${sources})
target_include_directories(program_calls PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(program_calls PRIVATE PkgConfig::SIMGRID)
set_target_properties(program_calls PROPERTIES OUTPUT_NAME meshmul LIBRARY_OUTPUT_DIRECTORY ${MESHMUL_RESOURCES}/mpi)
install(TARGETS program_calls DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/mpi)

add_library(program_host STATIC programs/host.cpp)
target_link_libraries(program_host PUBLIC smpi_engine PRIVATE program_calls PkgConfig::SIMGRID ${CMAKE_DL_LIBS})

meshmul_ship(mpi ${CMAKE_CURRENT_SOURCE_DIR}/programs/meshmul.h)
install(FILES programs/meshmul.h TYPE INCLUDE)
