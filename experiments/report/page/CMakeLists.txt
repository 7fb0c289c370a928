# Not cached, so that a wrong one, once found, does not stay.
find_program(npm_program npm REQUIRED NO_CACHE)
find_program(node_program node REQUIRED NO_CACHE)

# The packages go into the build folder, without those that only lint and tests need.
configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
add_custom_command(OUTPUT ${packages}/.package-lock.json
  COMMAND ${npm_program} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Installing the report's npm packages")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(page ${MESHMUL_RESOURCES}/report/page.html)
add_custom_command(OUTPUT ${page}
  COMMAND ${packages}/.bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/bundle.ts --outfile=bundle.js --log-level=warning
  COMMAND ${node_program} bundle.js ${CMAKE_CURRENT_SOURCE_DIR}/src ${page}
  DEPENDS bundle.ts ${sources} ${packages}/.package-lock.json
  COMMENT "Bundling the report's page")
add_custom_target(report_page ALL DEPENDS ${page})
install(FILES ${page} DESTINATION ${MESHMUL_INSTALLED_RESOURCES}/report)
