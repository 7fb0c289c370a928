# The MPI library that users' programs run on, under the name in hosted_program.hpp. meshmul loads it only to run one.
# Its calls stand in for the C library's, so they are kept apart from the code that must reach the real ones.
file(GLOB library_sources CONFIGURE_DEPENDS ../library/*.cpp ../checks/*.cpp)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET GLOBAL libelf)
add_library(program_library OBJECT ${library_sources})
target_include_directories(program_library PUBLIC ${PROJECT_BINARY_DIR}/include/simulator_mpi)
target_link_libraries(program_library PUBLIC simulator_core PkgConfig::SIMGRID PkgConfig::XXHASH PkgConfig::LIBELF ${CMAKE_DL_LIBS})
# In a unity build, g++ takes a coroutine's frame for a class in a header.
target_compile_options(program_library PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

file(GLOB call_sources CONFIGURE_DEPENDS ../calls/*.cpp)
add_library(program_calls SHARED ${call_sources})
target_link_libraries(program_calls PRIVATE program_library)
target_link_options(program_calls PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(program_calls PROPERTIES OUTPUT_NAME meshmul LIBRARY_OUTPUT_DIRECTORY ${MESHMUL_RESOURCES}/mpi)
set_source_files_properties(../calls/process_calls.cpp ../calls/memory_calls.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
install(TARGETS program_calls DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/mpi)

meshmul_ship(mpi ${CMAKE_CURRENT_SOURCE_DIR}/meshmul.h)
meshmul_ship(mpi/include ${CMAKE_CURRENT_SOURCE_DIR}/include/mpi.h ${CMAKE_CURRENT_SOURCE_DIR}/include/meshmul_handles.h)
install(FILES meshmul.h TYPE INCLUDE)

# `meshmul cc` links this into what it makes.
add_library(meshmul-start STATIC started_alone.c)
target_compile_options(meshmul-start PRIVATE -fno-sanitize=all -fno-stack-protector)
set_target_properties(meshmul-start PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${MESHMUL_RESOURCES}/mpi)
install(TARGETS meshmul-start DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/mpi)
set_property(GLOBAL APPEND PROPERTY MESHMUL_PROGRAM_LIBRARIES meshmul-start)
