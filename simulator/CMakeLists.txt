pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET GLOBAL simgrid>=3.32)
find_package(pugixml REQUIRED)

meshmul_layer(collectives USES platforms_base OPTIONS ${MESHMUL_HOT_OPTIONS})
meshmul_layer(api USES platforms_model simulator_collectives)
meshmul_layer(core USES simulator_api OPTIONS ${MESHMUL_HOT_OPTIONS})
meshmul_layer(networks USES simulator_core OPTIONS ${MESHMUL_HOT_OPTIONS} -falign-loops=64)
meshmul_layer(simgrid USES simulator_networks platforms_files PRIVATE PkgConfig::SIMGRID pugixml::pugixml
              OPTIONS ${MESHMUL_HOT_OPTIONS})

add_subdirectory(mpi)
