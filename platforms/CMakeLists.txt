find_package(pugixml REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(platforms STATIC ${sources})
target_include_directories(platforms PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(platforms PUBLIC fmt::fmt PRIVATE pugixml::pugixml)

file(GLOB machines CONFIGURE_DEPENDS machines/*.xml)
meshmul_ship(machines ${machines})
