# The interface knows nothing of SimGrid, and is all that algorithms link.
add_library(simulator INTERFACE)
target_link_libraries(simulator INTERFACE platforms)

pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET GLOBAL simgrid>=3.32)
file(GLOB sources CONFIGURE_DEPENDS s4u/*.cpp)
add_library(s4u_engine STATIC ${sources})
target_link_libraries(s4u_engine PUBLIC simulator PRIVATE PkgConfig::SIMGRID)

add_subdirectory(mpi)
target_compile_options(s4u_engine PRIVATE ${MESHMUL_HOT_OPTIONS})
