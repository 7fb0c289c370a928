find_package(pugixml REQUIRED)

meshmul_layer(base USES fmt::fmt)
meshmul_layer(topologies USES platforms_base)
meshmul_layer(model USES platforms_topologies)
meshmul_layer(files USES platforms_model PRIVATE pugixml::pugixml OPTIONS $<$<CONFIG:Release>:-O1>)

file(GLOB machines CONFIGURE_DEPENDS machines/*.xml)
meshmul_ship(machines ${machines})
meshmul_ship(machines/profiles ${CMAKE_CURRENT_SOURCE_DIR}/machines/profiles/slowing.txt)
