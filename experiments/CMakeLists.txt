find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
# Where it is built for TLS its header calls libcrypto, which its pkg-config file leaves out.
if(HTTPLIB_CFLAGS MATCHES CPPHTTPLIB_OPENSSL_SUPPORT)
  find_package(OpenSSL REQUIRED GLOBAL COMPONENTS Crypto)
  target_link_libraries(PkgConfig::HTTPLIB INTERFACE OpenSSL::Crypto)
endif()
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET GLOBAL muparser)
pkg_check_modules(EIGEN REQUIRED IMPORTED_TARGET GLOBAL eigen3)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET GLOBAL libseccomp)

meshmul_layer(system USES platforms_base nlohmann_json::nlohmann_json PRIVATE PkgConfig::SECCOMP)
meshmul_layer(formats USES algorithms_matrices PRIVATE experiments_system)
meshmul_layer(formulas USES platforms_base PRIVATE PkgConfig::MUPARSER PkgConfig::EIGEN)
meshmul_layer(settings USES experiments_system experiments_formulas algorithms_methods platforms_files)
meshmul_layer(running USES experiments_settings PRIVATE simulator_simgrid)
meshmul_layer(programs USES experiments_running simulator_mpi_programs
              PRIVATE simulator_simgrid simulator_mpi_recording PkgConfig::LIBDW
                      ${CMAKE_DL_LIBS})
target_compile_definitions(experiments_programs PRIVATE MESHMUL_GCC_VERSION="${MESHMUL_GCC_VERSION}"
                                                        MESHMUL_SIMGRID_LIBRARY="${pkgcfg_lib_SIMGRID_simgrid}"
                                                        MESHMUL_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}:/usr/lib64:/usr/lib"
                                                        MESHMUL_SMPI_HEADERS="${SIMGRID_INCLUDEDIR}/smpi")
meshmul_layer(workloads USES experiments_running experiments_formats PRIVATE experiments_programs simulator_mpi)
meshmul_layer(analysis USES experiments_workloads)
meshmul_layer(graphs USES experiments_workloads)
meshmul_layer(marks USES experiments_workloads)
meshmul_layer(sweeps USES experiments_analysis experiments_marks PRIVATE experiments_programs)
meshmul_layer(report USES experiments_sweeps)
meshmul_layer(lab USES experiments_report PRIVATE experiments_programs PkgConfig::HTTPLIB Threads::Threads)
meshmul_layer(cli USES experiments_lab experiments_graphs PRIVATE experiments_programs CLI11::CLI11)
target_compile_definitions(experiments_cli PRIVATE MESHMUL_VERSION="${PROJECT_VERSION}")
meshmul_batch(settings_batch experiments_settings)  # alone, since the worker uses it and must not link SimGrid
meshmul_batch(running_batch experiments_running experiments_programs experiments_workloads experiments_analysis)
meshmul_batch(commands_batch experiments_marks experiments_sweeps experiments_report experiments_lab experiments_cli)

# SimGrid's library exports the MPI symbols, so the worker has its own MpiProcessor, compiled for a real MPI.
if(TARGET PkgConfig::OPEN_MPI)
  meshmul_layer(workers EXECUTABLE mpi-worker HEADERS_OF experiments_workloads simulator_mpi
                PRIVATE experiments_settings PkgConfig::OPEN_MPI OPTIONS -DMESHMUL_REAL_MPI)
  target_sources(experiments_workers PRIVATE ../simulator/mpi/mpi_processor.cpp)
endif()

# The linker keeps the first copy of a template that it meets, so the layers that are optimised most come first.
add_executable(meshmul)
foreach(layer simulator_core simulator_networks simulator_collectives simulator_simgrid
              algorithms_matrices algorithms_grid algorithms_methods platforms_model
              experiments_formats experiments_formulas experiments_system experiments_graphs)
  target_sources(meshmul PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_sources(meshmul PRIVATE main.cpp)
target_compile_options(meshmul PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(meshmul PRIVATE experiments_cli)
if(NOT MESHMUL_SANITIZE)
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(experiments_workloads PRIVATE ${MIMALLOC_LIBRARY})
  # The standard `new` comes first, since mimalloc's own aborts without a word when memory runs out.
  target_link_libraries(meshmul PRIVATE -Wl,--push-state,--no-as-needed stdc++ ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

# The program finds its resources beside itself, so what goes on the path is a link to it.
install(TARGETS meshmul DESTINATION lib/meshmul)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ../lib/meshmul/meshmul ${PROJECT_BINARY_DIR}/link/meshmul SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/link/meshmul DESTINATION bin)

file(GLOB studies CONFIGURE_DEPENDS studies/*.json)
meshmul_ship(studies ${studies})
file(GLOB examples CONFIGURE_DEPENDS examples/*)
meshmul_ship(examples ${examples})
meshmul_ship(schema experiment.schema.json)

add_subdirectory(report/page)
