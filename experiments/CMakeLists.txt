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
meshmul_layer(programs USES experiments_running
              PRIVATE simulator_mpi recording_format PkgConfig::OPENBLAS PkgConfig::LIBELF PkgConfig::LIBDW ${CMAKE_DL_LIBS})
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
meshmul_layer(lab USES experiments_report PRIVATE PkgConfig::HTTPLIB Threads::Threads)
meshmul_layer(cli USES experiments_lab experiments_graphs PRIVATE experiments_programs CLI11::CLI11)
target_compile_definitions(experiments_cli PRIVATE MESHMUL_VERSION="${PROJECT_VERSION}")

add_executable(meshmul main.cpp)
target_link_libraries(meshmul PRIVATE experiments_cli)
add_dependencies(meshmul program_calls)
# With -fPIE it would have its own copies of std::cout and the like, which a user's program does not see.
set_target_properties(meshmul PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(meshmul PRIVATE -fPIC)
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
meshmul_ship(schema ${CMAKE_CURRENT_SOURCE_DIR}/experiment.schema.json)

get_property(program_libraries GLOBAL PROPERTY MESHMUL_PROGRAM_LIBRARIES)
add_dependencies(meshmul ${program_libraries})

add_subdirectory(report/page)
add_subdirectory(workers)
