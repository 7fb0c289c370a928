pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET GLOBAL simgrid>=3.32)
find_package(pugixml REQUIRED)

meshmul_layer(collectives USES platforms_base)
meshmul_layer(api USES platforms_model simulator_collectives)
meshmul_layer(core USES simulator_api)
meshmul_layer(networks USES simulator_core)
meshmul_layer(simgrid USES simulator_networks platforms_files PRIVATE PkgConfig::SIMGRID pugixml::pugixml)
foreach(layer core networks collectives simgrid)
  target_compile_options(simulator_${layer} PRIVATE ${MESHMUL_HOT_OPTIONS})
endforeach()
meshmul_layer(mpi USES simulator_simgrid PRIVATE PkgConfig::SIMGRID)

add_subdirectory(mpi)
