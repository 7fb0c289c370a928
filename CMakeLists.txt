cmake_minimum_required(VERSION 3.25)
# CMake looks for programs and libraries along the PATH, from which .setup takes Windows' folders under WSL.
execute_process(COMMAND bash -c ". ./.setup && printf %s \"$PATH\"" WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                OUTPUT_VARIABLE own_path COMMAND_ERROR_IS_FATAL ANY)
set(ENV{PATH} "${own_path}")
project(meshmul VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Simulator of parallel algorithms and MPI programs on distributed-memory machines")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Executables too: with -fPIE, meshmul would have its own std::cout and the like, which a user's program does not see.
add_compile_options(-fPIC)
# Fused multiply-adds would make simulated times differ in the last digit between processors.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition)
# GCC's bug 111387 miscompiles loops in coroutines, such as the collectives; see tests/compiler/resumed_loop.cpp.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
  add_compile_options(-fno-tree-slp-vectorize)
endif()

# Binding a symbol at its first call would take most of an actor's small stack.
add_link_options(LINKER:-z,now)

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

# What only users' programs and real MPI runs need. ./meshmul leaves it out until a command asks for one of those.
add_custom_target(mpi_support)
function(meshmul_ship_for_mpi target name)
  set(folder ${MESHMUL_RESOURCES}/mpi)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH_USE_LINK_PATH ON RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder}
    ARCHIVE_OUTPUT_DIRECTORY ${folder})
  install(TARGETS ${target} DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/mpi)
  add_dependencies(mpi_support ${target})
endfunction()

# The release preset reads the libraries' headers once for all layers. The others show that each file includes its own.
option(MESHMUL_QUICK_BUILD "Precompile the libraries' headers, and compile some layers together" OFF)
if(MESHMUL_QUICK_BUILD)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  # From GCC 13 on, -O2 sets these on x86 and -O1 does not, and a precompiled header must be used as it was made.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-munroll-only-small-loops MESHMUL_HAS_UNROLL_OPTION)
  if(MESHMUL_HAS_UNROLL_OPTION)
    add_compile_options(-munroll-only-small-loops -mvzeroupper)
  endif()
  add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(precompiled PUBLIC fmt::fmt)
  target_precompile_headers(precompiled PRIVATE precompiled.hpp)
  # Collecting garbage takes g++ a tenth of its time, so it waits until it has 1 GiB.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endif()

# Makes a folder, such as simulator/mpi/calls, into a target, simulator_mpi_calls. Its include path holds only links to
# its own headers and to those of the layers that it names, so an include that runs the wrong way does not build.
#   USES, PRIVATE       what it links; its users see the first kind too
#   HEADERS_OF          layers that it includes and does not link
#   WITH                further folders of the same layer
#   OPTIONS             for the compiler
#   OBJECT              an object library, in place of a static one
#   SHARED, EXECUTABLE  a file of this name for mpi_support, in place of a static library
#   FOREIGN             it is loaded into GCC or a user's program, which have neither sanitizers nor fmt
function(meshmul_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "OBJECT;FOREIGN" "SHARED;EXECUTABLE" "USES;PRIVATE;HEADERS_OF;WITH;OPTIONS")
  get_filename_component(path ${folder} ABSOLUTE)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  string(REPLACE / _ name ${name})
  set(views ${PROJECT_BINARY_DIR}/views)
  set(sources "")
  file(REMOVE_RECURSE ${views}/${name})
  foreach(part ${folder} ${layer_WITH})
    get_filename_component(path ${part} ABSOLUTE)
    file(RELATIVE_PATH part ${PROJECT_SOURCE_DIR} ${path})
    file(GLOB own_sources CONFIGURE_DEPENDS ${path}/*.cpp)
    list(APPEND sources ${own_sources})
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${path} ${path}/*.hpp ${path}/*.h)
    file(MAKE_DIRECTORY ${views}/${name}/${part})
    foreach(header ${headers})
      file(CREATE_LINK ${path}/${header} ${views}/${name}/${part}/${header} SYMBOLIC)
    endforeach()
  endforeach()
  list(TRANSFORM layer_HEADERS_OF PREPEND ${views}/)

  if(NOT sources)
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE ${views}/${name} ${layer_HEADERS_OF})
    target_link_libraries(${name} INTERFACE ${layer_USES})
    return()
  elseif(layer_EXECUTABLE)
    add_executable(${name} ${sources})
  elseif(layer_SHARED)
    add_library(${name} SHARED ${sources})
  elseif(layer_OBJECT)
    add_library(${name} OBJECT ${sources})
  else()
    add_library(${name} STATIC ${sources})
  endif()
  target_include_directories(${name} PUBLIC ${views}/${name} ${layer_HEADERS_OF})
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
  target_compile_options(${name} PRIVATE ${layer_OPTIONS})
  if(layer_SHARED OR layer_EXECUTABLE)
    meshmul_ship_for_mpi(${name} ${layer_SHARED} ${layer_EXECUTABLE})
  endif()
  if(layer_FOREIGN)
    target_compile_options(${name} PRIVATE -fno-sanitize=all)
    target_link_options(${name} PRIVATE -fno-sanitize=all)
  elseif(MESHMUL_QUICK_BUILD)
    target_link_libraries(${name} PRIVATE fmt::fmt)
    target_precompile_headers(${name} REUSE_FROM precompiled)
  endif()
endfunction()

# For layers in which a command spends little time. Compiles them at -O1 as one file, which instantiates their shared
# templates once. Each layer's own target only preprocesses its sources, and so still refuses a wrong include.
function(meshmul_batch name)
  if(NOT MESHMUL_QUICK_BUILD)
    return()
  endif()
  add_library(${name} STATIC)
  target_compile_options(${name} PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions-called-once>)
  target_precompile_headers(${name} REUSE_FROM precompiled)
  target_link_libraries(${name} PRIVATE ${ARGN})
  foreach(layer ${ARGN})
    get_target_property(sources ${layer} SOURCES)
    target_sources(${name} PRIVATE ${sources})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${layer},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${layer},COMPILE_DEFINITIONS>)
    set_target_properties(${layer} PROPERTIES SOURCES ${PROJECT_BINARY_DIR}/empty.cpp DISABLE_PRECOMPILE_HEADERS ON)
    list(TRANSFORM sources PREPEND -imacros)
    target_compile_options(${layer} PRIVATE ${sources})
    target_link_libraries(${layer} PRIVATE ${name})
  endforeach()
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
# OpenBLAS is loaded at run time.
# `meshmul mpi` compiles users' programs for the simulator or for Open MPI, and `--engine mpi` starts mpirun.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopenblas0, libsimgrid-dev, g++, gfortran, make, cmake, openmpi-bin, libopenmpi-dev")
include(CPack)
