find_package(doctest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_library(test_main OBJECT EXCLUDE_FROM_ALL support/main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest ${RAPIDCHECK_LIBRARY})
# Tests spend their time in the code under test, so optimising them only slows the build.
target_compile_options(test_main PUBLIC -O0)

add_custom_target(test_programs)
function(meshmul_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name} PRIVATE test_main ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(test_programs ${name})
endfunction()

meshmul_tests(platforms_test platforms platforms)
meshmul_tests(simulator_test simulator s4u_engine)
meshmul_tests(matrix_files_test algorithms/files matrix_files)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
meshmul_tests(algorithms_test algorithms algorithms s4u_engine PkgConfig::MUPARSER)
target_sources(algorithms_test PRIVATE algorithms/trial.cpp)
