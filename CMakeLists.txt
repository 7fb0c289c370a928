cmake_minimum_required(VERSION 3.25)
project(meshmul VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Simulator of parallel matrix multiplication on distributed-memory machines")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds would make simulated times differ in the last digit between processors.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition)
# g++ 12.2 can pack two values into a vector before it has loaded them, which crashes Bruck's all-gather.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-tree-slp-vectorize>)

# For the targets in which a simulation spends its time. At -O3, g++ 12 sees an overflow in fmt 9 where there is none.
set(MESHMUL_HOT_OPTIONS $<$<CONFIG:Release>:-O3> $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

option(MESHMUL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(MESHMUL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions(MESHMUL_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# What the program needs beside itself: in the build folder, and in the same layout once installed.
set(MESHMUL_RESOURCES ${PROJECT_BINARY_DIR}/resources)
set(MESHMUL_INSTALLED_RESOURCES lib/meshmul/resources)
function(meshmul_ship folder)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${MESHMUL_RESOURCES}/${folder}/${name} COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/${folder})
endfunction()

# A folder as the library `top_sub`. It can include its own headers and those of the layers that it USES, and no others:
# its include path holds nothing but a link to the folder itself.
function(meshmul_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE top)
  string(REPLACE / _ name ${top}/${folder})
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${view}/${top})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${view}/${top}/${folder} SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${view})
    target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
  else()
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE ${view})
    target_link_libraries(${name} INTERFACE ${layer_USES})
  endif()
endfunction()

add_subdirectory(platforms)
add_subdirectory(simulator)
add_subdirectory(algorithms)
add_subdirectory(experiments)

option(BUILD_TESTING "Configure the tests, where doctest and RapidCheck are installed" ON)
# The glob makes the build look again once tests/run has installed them.
file(GLOB test_libraries CONFIGURE_DEPENDS /usr/include/rapidcheck.h /usr/include/doctest/doctest.h)
find_package(doctest QUIET)
find_library(RAPIDCHECK_LIBRARY rapidcheck)
if(BUILD_TESTING AND doctest_FOUND AND RAPIDCHECK_LIBRARY)
  enable_testing()
  add_subdirectory(tests)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The meshmul developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `meshmul mpi` compiles users' programs for the simulator or for Open MPI, and `--engine mpi` starts mpirun.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsimgrid-dev, g++, gfortran, make, cmake, openmpi-bin, libopenmpi-dev")
include(CPack)
