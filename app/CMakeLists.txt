# The options, which the generator of the manual page needs too, and then the rest of what both programs share.
add_library(scrim_app_options STATIC common/help.c common/option_table.c common/options.c common/report.c)
target_include_directories(scrim_app_options PUBLIC .)
target_link_libraries(scrim_app_options PUBLIC scrim_base)

add_library(scrim_app STATIC common/job.c common/json.c common/start.c common/trace.c)
target_link_libraries(scrim_app PUBLIC scrim_app_options scrim_io)

add_executable(scrim-command
    command/batch.c command/check.c command/compare.c command/devices.c command/folders.c command/info.c
    command/info_effect.c command/main.c command/pattern.c command/progress.c command/render.c command/video.c
    command/writer.c)
target_link_libraries(scrim-command PRIVATE scrim_app)
set_target_properties(scrim-command PROPERTIES OUTPUT_NAME scrim RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The window is a program of its own, so that a server needs no SDL.
pkg_check_modules(SCRIM_VIEW IMPORTED_TARGET sdl2 stb)
if(SCRIM_VIEW_FOUND)
    add_executable(scrim-view view/controls.c view/main.c view/screen.c view/viewer.c)
    target_include_directories(scrim-view SYSTEM PRIVATE ${SCRIM_VIEW_INCLUDE_DIRS})
    target_link_libraries(scrim-view PRIVATE scrim_app SDL2)
    target_link_directories(scrim-view PRIVATE ${SCRIM_VIEW_LIBRARY_DIRS})
    set_target_properties(scrim-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(NOT CMAKE_CROSSCOMPILING)
    add_executable(scrim-generate generate/main.c)
    target_link_libraries(scrim-generate PRIVATE scrim_app_options)
    add_custom_command(OUTPUT scrim.1 scrim.bash _scrim scrim.fish COMMAND scrim-generate . DEPENDS scrim-generate)
    add_custom_target(scrim-manual ALL DEPENDS scrim.1 scrim.bash _scrim scrim.fish)
endif()
