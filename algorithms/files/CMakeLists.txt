file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(matrix_files STATIC ${sources})
target_link_libraries(matrix_files PUBLIC platforms)
