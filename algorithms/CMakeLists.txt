add_subdirectory(files)

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
file(GLOB sources CONFIGURE_DEPENDS *.cpp matrices/*.cpp parallel/*.cpp methods/*.cpp)
add_library(algorithms STATIC ${sources})
target_link_libraries(algorithms PUBLIC simulator PRIVATE PkgConfig::OPENBLAS Threads::Threads)
target_compile_options(algorithms PRIVATE ${MESHMUL_HOT_OPTIONS})
