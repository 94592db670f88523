add_library(scrim_base STATIC arena.c array.c blocks.c error.c format.c map.c pixels.c srgb.c suggest.c text.c)
target_include_directories(scrim_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(scrim_base PUBLIC m)
