add_executable(shader-test shader-test/commands.c shader-test/main.c shader-test/probe.c shader-test/report.c
               shader-test/resources.c shader-test/scan.c shader-test/script.c)
target_link_libraries(shader-test PRIVATE scrim_core)

if(SCRIM_BUILD_IO)
    add_executable(scrim-load-bench load-bench/main.c)
    target_link_libraries(scrim-load-bench PRIVATE scrim_io)
    set_target_properties(scrim-load-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(SCRIM_BUILD_IO AND SCRIM_BUILD_TESTS)
    pkg_check_modules(SPIRV_TOOLS REQUIRED SPIRV-Tools)
    add_executable(spirv-check spirv-check/main.c)
    target_link_libraries(spirv-check PRIVATE scrim_io ${SPIRV_TOOLS_LINK_LIBRARIES} stdc++)
endif()
