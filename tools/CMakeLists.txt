add_executable(shader-test shader-test/commands.c shader-test/main.c shader-test/probe.c shader-test/report.c
               shader-test/resources.c shader-test/scan.c shader-test/script.c)
target_link_libraries(shader-test PRIVATE scrim_core)
