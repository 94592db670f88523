set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH $ORIGIN) # where the model module is

add_library(bench_scenes OBJECT content.c main.c scenes.c)
target_link_libraries(bench_scenes PUBLIC scrim_base ${CMAKE_DL_LIBS})

add_executable(scrim-bench scrim_renderer.c)
target_link_libraries(scrim-bench PRIVATE bench_scenes scrim_core)
scrim_embed(scrim-bench scenes.hlsl SCENES_HLSL)

find_package(OpenGL COMPONENTS OpenGL EGL)
if(TARGET OpenGL::EGL)
    add_library(gl_context STATIC gl_context.c)
    target_include_directories(gl_context PUBLIC .)
    target_link_libraries(gl_context PUBLIC scrim_base OpenGL::EGL OpenGL::OpenGL)

    add_executable(gl-bench gl_renderer.c)
    target_link_libraries(gl-bench PRIVATE bench_scenes gl_context)
    scrim_embed(gl-bench scenes.glsl SCENES_GLSL)

    add_executable(bench-compare compare.c)
    target_link_libraries(bench-compare PRIVATE scrim_base)
    add_dependencies(bench-compare scrim-bench gl-bench)
endif()

if(SCRIM_BUILD_IO)
    add_library(scrim-bench-model MODULE model.c)
    set_target_properties(scrim-bench-model PROPERTIES PREFIX "")
    target_link_libraries(scrim-bench-model PRIVATE scrim_io)
endif()
