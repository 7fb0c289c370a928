pkg_check_modules(OPENBLAS REQUIRED openblas)

meshmul_layer(matrices USES simulator_api Threads::Threads PRIVATE ${CMAKE_DL_LIBS} OPTIONS ${MESHMUL_HOT_OPTIONS})
target_include_directories(algorithms_matrices SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})
meshmul_layer(grid USES algorithms_matrices OPTIONS ${MESHMUL_HOT_OPTIONS})
meshmul_layer(methods USES algorithms_grid OPTIONS ${MESHMUL_HOT_OPTIONS})
