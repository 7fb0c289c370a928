pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)

meshmul_layer(matrices USES simulator_api Threads::Threads PRIVATE PkgConfig::OPENBLAS OPTIONS ${MESHMUL_HOT_OPTIONS})
meshmul_layer(grid USES algorithms_matrices OPTIONS ${MESHMUL_HOT_OPTIONS})
meshmul_layer(methods USES algorithms_grid OPTIONS ${MESHMUL_HOT_OPTIONS})
